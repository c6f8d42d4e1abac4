import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { planHunt } from '../../src/hunt/hunt.ts';
import { Hunter } from '../../src/hunt/hunter.ts';
import { Launcher } from '../../src/record/launcher.ts';
import { scenarioFromCommand } from '../../src/scenario/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { olderNodes } from '../support/needs.ts';
import { oneTo, sized } from '../support/size.ts';
import { weft, weftHunt } from '../support/weft.ts';

for (const node of [process.execPath, ...olderNodes()]) {
  t.test(`forks of one boot draw their own random values, on ${node}`, async (t) => {
    const command = ['env', 'NODE_OPTIONS=--no-warnings', node, packagePath('test/hunt/guests/draws.cjs')];
    const plan = planHunt(scenarioFromCommand(command, temporaryFolder(), { bootSeed: '0' }), { notice: t.fail }, []);
    const hunter = new Hunter({ ...plan, snapshots: false }, t.fail);
    let printed = '';
    const extensions = [{ output: (_node, _stream, bytes) => (printed += Buffer.from(bytes)) }];
    const launcher = new Launcher({ ...plan.setup, notice: t.fail }, { extensions });
    t.teardown(() => launcher.dispose());
    const seeds = oneTo(sized(6, 31)).map(BigInt);
    for (const seed of seeds) t.match(await launcher.run(await hunter.scheduleOf(seed)), { verdict: 'passed' });

    const lines = printed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    for (const way of Object.keys(lines[0].drawn)) {
      t.equal(new Set(lines.map(({ drawn }) => drawn[way])).size, seeds.length, way);
    }
    t.match(lines[0].drawn, { uuid: /^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/, part: /^0(,[1-9]\d*){4},0$/ });
    t.ok(lines.every(({ drawn: { math, integer } }) => math >= 0 && math < 1 && integer >= 1e9 && integer < 2e9));
    t.same(lines[0].traces, ['--no-warnings']);
  });
}

t.test('a race that hangs on early random values is found within ten seeds, and need not be shrunk', async (t) => {
  const source = `const [a, b] = [0, 1].map(() => Math.random() * 20); setTimeout(() => process.exit(+(Math.abs(a - b) < 5)), 50)`;
  const { summary, stdout } = await weftHunt(['--seeds', '1..10', '--no-shrink', '--', process.execPath, '-e', source]);
  t.equal(summary.verdict, 'failed');
  t.match(stdout, 'shrinking: none');
});

t.test('a hunt without seeds starts from a fresh one, and prints it', async (t) => {
  const hunt = () => weft(['hunt', '--', 'false'], { cwd: temporaryFolder() });
  const firsts = (await Promise.all([hunt(), hunt()])).map(({ stdout }) => /^from seed (\d+)/m.exec(stdout)[1]);
  t.not(firsts[0], firsts[1]);
});
