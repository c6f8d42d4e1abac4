import { buildSync } from 'esbuild';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { scenarioFromCommand } from '../../src/scenario/command.ts';
import { scenarioToValue } from '../../src/scenario/keys/scenario.ts';
import { scenarioFromValue } from '../../src/scenario/load.ts';
import { applyOptions } from '../../src/scenario/options.ts';
import { SECOND } from '../../src/timeline/time.ts';

const load = (file) => scenarioFromValue({ nodes: [{ program: 'node' }], ...file }, '/app');

t.test('options replace only the settings that they name', async (t) => {
  const scenario = load({ seed: 1, network: { loss: 0.5, bandwidth: 9 }, filesystem: { 0: { eio_read: 0.1 } } });
  const changed = applyOptions(scenario, {
    seed: '0',
    net: ' loss = 0 ',
    disk: 'model=ext4,fsync_lies=alternate',
    skew: '-90s',
  });
  t.equal(changed.seed, 0n);
  t.strictSame(changed.network, { loss: 0, bandwidthBytesPerSecond: 9, loopback: false });
  t.strictSame(changed.nodes[0].disk, { model: 'ext4', eioRead: 0.1, fsyncLies: 'alternate' });
  t.equal(changed.nodes[0].skewNs, -90n * SECOND);
  t.strictSame(applyOptions(scenario, {}), scenario);
});

t.test('the chaos window follows --until unless it was chosen and still fits', async (t) => {
  const window = (chaos, until) => applyOptions(load({ chaos }), { until }).chaos.untilNs / SECOND;
  t.equal(window(['kill'], '100s'), 50n);
  t.equal(window({ kinds: ['kill'], until: '30s' }, '100s'), 30n);
  t.equal(window({ kinds: ['kill'], until: '30s' }, '20s'), 10n);
});

t.test('--start-time now becomes a fixed time', async (t) => {
  const before = Date.now();
  const startMs = Number(applyOptions(load({}), { startTime: 'now' }).startTimeNs / 1_000_000n);
  t.ok(before <= startMs && startMs <= Date.now());
});

t.test('a bad option is named with its cause', async (t) => {
  for (const [options, message] of [
    [{ net: 'los=0.1' }, '--net: unknown setting "los"; did you mean "loss"?'],
    [{ net: 'loss=20%' }, '--net: "20%" is not a probability'],
    [{ disk: 'fsync_lies' }, '--disk: "fsync_lies" is not NAME=VALUE'],
    [{ chaos: 'kill,power' }, 'did you mean "power-loss"?'],
    [{ seed: '-1' }, '--seed: "-1" is not a seed'],
    [{ until: '0' }, '--until: "0" is too short'],
  ]) {
    t.throws(() => applyOptions(load({}), options), { message });
  }
});

t.test('a command is an ordinary scenario that keeps its words', async (t) => {
  const scenario = scenarioFromCommand(['./run.sh', '1.10', ''], '/home/app', { chaos: 'kill', writeThrough: ['out'] });
  t.has(scenario, { inheritEnv: true, network: { loopback: true }, writeThrough: ['/home/app/out'] });
  t.has(scenario.nodes[0], { program: './run.sh', args: ['1.10', ''], workload: true });
  t.equal(scenario.untilNs, undefined);
  t.strictSame(scenarioFromValue(scenarioToValue(scenario, '/home/runs'), '/home/runs'), scenario);
  t.throws(() => scenarioFromCommand([], '/', {}), /no command to run/);
});

t.test('running a command needs no parser and no validator', async (t) => {
  const entryPoints = ['command', 'keys/scenario'].map((name) => packagePath(`src/scenario/${name}.ts`));
  const { metafile } = buildSync({
    entryPoints,
    bundle: true,
    platform: 'node',
    write: false,
    outdir: 'unused',
    external: ['@node-rs/xxhash'],
    metafile: true,
  });
  t.same(
    Object.keys(metafile.inputs).filter((path) => /ajv|yaml|jsonc|typebox|validate/.test(path)),
    [],
  );
});
