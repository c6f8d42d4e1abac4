import t from 'tap';
import { succeeded } from '../support/command.ts';
import { commandNode } from '../support/nodes.ts';
import { oneTo } from '../support/size.ts';
import { weft, weftRun, writeScenario } from '../support/weft.ts';

const SERVER =
  'net.createServer((peer) => peer.end(`${peer.remoteAddress} to ${peer.localAddress}`)).listen(80, "0.0.0.0")';
const CLIENT =
  'net.connect(80, "server").on("data", (text) => console.log(`${text}`, os.networkInterfaces().eth0[0].cidr))';
const nodes = [
  commandNode('server', ['node', '-e', SERVER]),
  commandNode('client', ['node', '-e', CLIENT], { workload: true, start_after: ['server:80'] }),
];

for (const [subnet, seen] of [
  [undefined, '10.10.0.2 to 10.10.0.1 10.10.0.2/16'],
  ['192.168.4.0/22', '192.168.4.2 to 192.168.4.1 192.168.4.2/22'],
  ['127.10.0.0/16', '127.10.0.2 to 127.10.0.1 127.10.0.2/16'],
]) {
  t.test(`nodes take their addresses from ${subnet ?? 'a private subnet'}`, async (t) => {
    t.equal(succeeded(await weftRun(writeScenario({ nodes, network: { subnet } }))).log('client'), `${seen}\n`);
  });
}

t.test('a subnet that cannot work is refused with the reason', async (t) => {
  const many = oneTo(200).map((number) => commandNode(`n${number}`, ['true']));
  for (const [subnet, stderr] of [
    ['10.0.0.0', 'write it like "172.18.0.0/16"'],
    ['10.0.0.0/30', '/8 to /24'],
    ['10.1.2.3/16', 'write "10.1.0.0/16"'],
    ['127.0.0.0/8', 'addresses that no node can have'],
    ['10.0.0.0/24', 'room for 191 nodes'],
  ]) {
    t.match(await weft(['run', writeScenario({ nodes: many, network: { subnet } })]), { status: 2, stderr });
  }
});
