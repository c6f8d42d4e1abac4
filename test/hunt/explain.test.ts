import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { sized } from '../support/size.ts';
import { weft, weftHunt, weftReplay, weftRun, writeScenario } from '../support/weft.ts';

const explained = async ({ out }, ...flags) =>
  JSON.parse(succeeded(await weft(['explain', out, '--json', ...flags])).stdout);

t.test(
  'a fault is traced through a library and fetch to the line of TypeScript, and the run is untouched',
  async (t) => {
    const source = `interface Order { id: number }
    const { post } = require('retrying');

    async function charge({ id }: Order) {
      await post('http://bank:8000/charges');
    }
    (async () => {
      await fetch('http://bank:8000/charges/1');
      await charge({ id: 1 });
      await require('fs/promises').writeFile('/tmp/receipt', 'paid');
    })();`;
    const { code, map } = transformSync(source, {
      loader: 'ts',
      sourcemap: true,
      sourcefile: '../src/app.ts',
      minify: true,
    });
    const bank = `require('http').createServer(({ url }, response) => {
    if (url.endsWith('?again')) console.log('charged twice');
    response.end();
  }).listen(8000)`;
    const files = {
      'dist/app.cjs': `${code}//# sourceMappingURL=app.cjs.map\n`,
      'dist/app.cjs.map': map,
      'node_modules/retrying/index.js': `const wait = () => new Promise((resolve) => setTimeout(resolve, 10));
      exports.post = (url) => wait().then(() => fetch(url, { method: 'POST' })).catch(() => exports.post(url + '?again'));`,
    };
    const nodes = [
      { name: 'bank', program: 'node', args: ['-e', bank] },
      { name: 'app', program: 'node', args: ['dist/app.cjs'], workload: true, start_after: ['bank'] },
    ];
    const on = { node: 'app', call: 'send', request: 'POST /charges', when: 'after' };
    const scenario = {
      nodes,
      events: [{ on, action: { type: 'reset' } }],
      checks: { logs: [{ never: 'charged twice' }] },
    };
    const run = await weftRun(writeScenario(scenario, files));
    const { places, differences, decided_ns } = await explained(run);
    t.match(places, [
      { fault: 'event0', line: 'src/app.ts:5', frames: ['node_modules/retrying/index.js:2', 'src/app.ts:5'] },
    ]);
    t.match(differences.join('\n'), /app sent `POST \/charges` to bank/);
    t.equal(BigInt(decided_ns), BigInt(run.result.firings[0].at_ns) + 1n);
    t.match(readFileSync(join(run.out, 'report.html'), 'utf8'), 'src/app.ts:5');
    t.match((await weftReplay(run.out)).stdout, 'the digest matches');

    const passing = await weftRun(writeScenario({ nodes }, files));
    t.match((await explained(passing, '--at', '1h')).places.at(-1), { line: 'src/app.ts:10' });
    t.match(await weft(['explain', passing.out]), { status: 2, stderr: 'did not fail' });
  },
);

const CARELESS = packagePath('test/checks/guests/careless.cjs');
const lineOf = (text) =>
  readFileSync(CARELESS, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

for (const [habit, text] of [
  ['leaks-children', "spawn('sleep'"],
  ['spins', 'const poll ='],
  ['computes', undefined],
].slice(0, sized(1, 3))) {
  t.test(
    `for a service that ${habit.replace('-', ' ')}, ${text ? 'its line is named' : 'no line is guessed'}`,
    async (t) => {
      const node = (name, keys) => ({ name, program: 'node', args: [CARELESS, name, habit], ...keys });
      const nodes = [
        node('store'),
        node('service', { start_after: ['store'] }),
        node('client', { start_after: ['service'], workload: true }),
      ];
      const run = await weftRun(
        writeScenario({ nodes, events: [{ at: '2s', action: { type: 'reset', port: 7000 } }] }),
      );
      const { places } = await explained(run, '--budget', habit === 'spins' ? '25s' : '6s');
      t.strictSame(
        places.map(({ line }) => line.split('/').at(-1)),
        text ? [`careless.cjs:${lineOf(text)}`] : [],
      );
    },
  );
}

t.test('a hunt names the line in its summary', async (t) => {
  const cwd = temporaryFolder({
    'save.cjs': `const fs = require('fs');\ntry { fs.writeFileSync('a', 'a') } catch { null.crash }`,
  });
  const { stdout } = await weftHunt(['--chaos', 'disk-full', '--', 'node', 'save.cjs'], { cwd });
  t.match(stdout, /where:\n +save\.cjs:2: node0's 1st write to a\n +save\.cjs:2: node0 threw/);
});
