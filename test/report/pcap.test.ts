import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { runCommand, succeeded } from '../support/command.ts';
import { needs } from '../support/needs.ts';
import { weft, weftRun, writeScenario } from '../support/weft.ts';

const START_TIME = '2030-01-01T00:00:00Z';
const BODY_BYTES = 300_000;
const scenario = writeScenario(
  {
    start_time: START_TIME,
    nodes: [
      { name: 'web', program: 'node', args: ['web.cjs'] },
      { name: 'client', program: 'node', args: ['client.cjs'], workload: true, start_after: ['web:80'] },
    ],
    events: [
      {
        on: { node: 'web', call: 'accept', nth: 1 },
        for: '50ms',
        action: { type: 'activate_partition', spec: 'web>client' },
      },
    ],
  },
  {
    'web.cjs': `require('http').createServer((_, response) => response.end('x'.repeat(${BODY_BYTES}))).listen(80)`,
    'client.cjs': `
      const udp = require('dgram').createSocket('udp6');
      udp.send('six', 9999, '::1', () => udp.close());
      require('http').get('http://web/big', { agent: false }, (response) => response.resume());`,
  },
);

t.test('tshark reassembles an HTTP exchange from the capture, across a retransmission', needs('tshark'), async (t) => {
  const run = succeeded(await weftRun(scenario));
  t.notOk(existsSync(join(run.out, 'report.html')), 'a run that passed wrote no report');
  t.match(succeeded(await weft(['pcap', run.out])).stdout, /^\d+ packets in .*packets.pcapng/);

  const fields = {
    time: 'frame.time_epoch',
    from: 'frame.interface_name',
    comment: 'frame.comment',
    uri: 'http.request.uri',
    code: 'http.response.code',
    length: 'http.content_length',
    name: 'dns.qry.name',
    six: 'ipv6.dst',
    ip: 'ip.checksum.status',
    tcp: 'tcp.checksum.status',
    udp: 'udp.checksum.status',
  };
  const { stdout } = succeeded(
    await runCommand([
      ...['tshark', '-n', '-r', join(run.out, 'packets.pcapng'), '-T', 'fields'],
      ...['ip', 'tcp', 'udp'].flatMap((protocol) => ['-o', `${protocol}.check_checksum:TRUE`]),
      ...Object.values(fields).flatMap((field) => ['-e', field]),
    ]),
  );
  const packets = stdout
    .trimEnd()
    .split('\n')
    .map((line) => Object.fromEntries(line.split('\t').map((value, index) => [Object.keys(fields)[index], value])));
  const having = (field) => packets.filter((packet) => packet[field]);
  t.match(having('uri')[0], { uri: '/big', from: 'client', time: new RegExp(`^${Date.parse(START_TIME) / 1000}\\.`) });
  t.match(having('code'), [{ code: '200', length: `${BODY_BYTES}`, from: 'web' }]);
  t.match(having('comment')[0], { comment: 'stopped by a partition', from: 'web' });
  t.match(having('name')[0], { name: 'web' });
  t.match(having('six'), [{ six: '::1' }]);
  const statuses = packets.flatMap(({ ip, tcp, udp }) => [ip, tcp, udp]).filter(Boolean);
  t.same([...new Set(statuses)], ['1'], 'every checksum is good');

  const refused = await weft(['pcap', run.out, '--out', join(run.out, 'missing/file')]);
  t.match(refused, { status: 2, stderr: /cannot write the capture/ });
  t.match(await weft(['pcap', run.out, '--out', scenario]), { status: 2, stderr: /exists already/ });
});
