import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { succeeded } from '../support/command.ts';
import { needs } from '../support/needs.ts';
import { repeats } from '../support/repeats.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const MOCK = `require('http').createServer(({ headers, url }, response) => response.end(headers.host + url)).listen(8080)`;
const ADDRESS = 'https://api.example.com';

function scenarioFor([program, ...args], keys = {}) {
  const nodes = [
    { name: 'client', program, args, workload: true },
    { name: 'fake', program: 'node', args: ['-e', MOCK] },
  ];
  const addresses = [ADDRESS, `${ADDRESS}:8443`, 'http://plain.example.com'];
  return writeScenario({ nodes, stand_ins: Object.fromEntries(addresses.map((each) => [each, 'fake:8080'])), ...keys });
}

const fetching = (url) => ['node', '-e', `fetch('${url}').then((response) => response.text()).then(console.log)`];

for (const command of [
  fetching(`${ADDRESS}/v1`),
  ['curl', '-sS', `${ADDRESS}/v1`],
  ['python3', '-c', `import urllib.request as r; print(r.urlopen('${ADDRESS}/v1').read().decode())`],
]) {
  t.test(`${command[0]} trusts a stand-in`, needs(command[0]), async (t) => {
    const scenario = scenarioFor(command, { start_time: '2040-01-01' });
    t.match((await repeats(t, 2, (flags) => weftRun(scenario, { flags }))).log('client'), /^api\.example\.com\/v1$/m);
  });
}

t.test('other ports and plain HTTP are answered too', async (t) => {
  for (const host of ['https://api.example.com:8443', 'http://plain.example.com']) {
    t.equal(succeeded(await weftRun(scenarioFor(fetching(host)))).log('client'), `${new URL(host).host}/\n`);
  }
});

t.test('a fault on either side reaches the client, and the report shows the request in clear', async (t) => {
  const on = { node: 'fake', call: 'recv', request: 'GET /v1/charges', when: 'after' };
  const cut = { at: '0s', action: { type: 'activate_partition', spec: 'client<>api.example.com' } };
  const run = (event) => weftRun(scenarioFor(fetching(`${ADDRESS}/v1/charges`), { events: [event] }));
  const [reset, partitioned] = await Promise.all([run({ on, action: { type: 'reset' } }), run(cut)]);
  t.match(reset.log('client'), 'ECONNRESET');
  t.match(readFileSync(join(reset.out, 'report.html'), 'utf8'), 'HTTP GET /v1/charges');
  t.match(partitioned.log('client'), 'CONNECT_TIMEOUT');
});

t.test('a mistake in an address or a target is named', async (t) => {
  const refusal = async (stand_ins) => (await weftRun(scenarioFor(['true'], { stand_ins }))).stderr;
  t.match(await refusal({ 'api.example.com': 'fake:8080' }), /write it like "https:\/\/api\.example\.com"/);
  t.match(await refusal({ [ADDRESS]: 'fak:8080' }), /no node is named "fak"; did you mean "fake"/);
});
