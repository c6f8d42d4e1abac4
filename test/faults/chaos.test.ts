import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import t from 'tap';
import { drawChaos } from '../../src/faults/chaos.ts';
import { CHAOS_KINDS, drawOf } from '../../src/faults/chaos-kinds.ts';
import { describeEvent } from '../../src/faults/describe.ts';
import { scenarioToValue } from '../../src/scenario/keys/scenario.ts';
import { scenarioFromValue } from '../../src/scenario/load.ts';
import { CALL_FAMILIES } from '../../src/spec/scenario.ts';
import { readJson } from '../support/folders.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const BOOT_END_NS = 1000;

const magnitude = (lowestPower, highestPower) =>
  fc.double({ min: lowestPower, max: highestPower, noNaN: true }).map((power) => Math.round(10 ** power));

const cases = fc.record({
  seed: fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }),
  kinds: fc.subarray([...CHAOS_KINDS], { minLength: 1 }),
  nodeCount: fc.integer({ min: 1, max: 5 }),
  untilNs: magnitude(6, 12),
  workNs: magnitude(6, 12),
  families: fc.subarray([...CALL_FAMILIES]),
  timeoutsNs: fc.array(magnitude(6, 13), { maxLength: 3 }),
});

t.test('every drawn schedule is valid, begins while the workload works, and heals in time', async (t) => {
  const kindsDrawn = new Set();
  const property = fc.property(cases, ({ seed, kinds, nodeCount, untilNs, workNs, families, timeoutsNs }) => {
    const nodes = Array.from({ length: nodeCount }, (_, index) => ({ program: 'true', workload: index === 0 }));
    const scenario = scenarioFromValue(
      { nodes, chaos: { kinds, until: `${untilNs}ns` }, until: `${2 * untilNs}ns` },
      '/',
    );
    const timesNs = Array.from({ length: 20 }, (_, index) => (workNs * index) / 20);
    const sites = families.flatMap((call) => nodes.map((_, node) => ({ node, filter: { call }, timesNs })));
    const profile = {
      bootEndNs: BOOT_END_NS,
      endNs: workNs,
      sites,
      timeoutsNs,
      computations: [],
      zones: { set: [], named: [] },
    };
    const { events, startNs } = drawChaos({ ...scenario, startTimeNs: 18n * 10n ** 17n }, seed, profile, BOOT_END_NS);
    const schedule = { ...scenario, chaos: undefined, events };
    const written = scenarioToValue(schedule);

    for (const { drawn } of events) kindsDrawn.add(drawn);
    const sound = events.every((event) => {
      const { trigger, action, forNs } = event;
      const atNs = 'atNs' in trigger ? Number(trigger.atNs) : timesNs[trigger.on.nth - 1];
      const isHealthy = drawOf(event.drawn).isHealthy;
      const heals = isHealthy || forNs !== undefined || action.type === 'reset' || action.type === 'blackhole';
      const spared = isHealthy || nodeCount === 1 || ![action.node, ...(action.nodes ?? [])].includes(0);
      const inWindow = atNs >= startNs && atNs < Math.min(workNs, untilNs) && event.untilNs === BigInt(untilNs);
      return heals && spared && inWindow && !describeEvent(event, schedule).includes('undefined');
    });
    return (
      (events.length > 0 || kinds.includes('slow-io')) &&
      sound &&
      isDeepStrictEqual(scenarioToValue(scenarioFromValue(written, '/')), written)
    );
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 150 }));
  t.same([...kindsDrawn].sort(), [...CHAOS_KINDS].sort());
});

t.test('chaos reaches a workload of a few milliseconds, and is written down as events', async (t) => {
  const source = `for (let i = 0; i < 5; i++) try { fs.writeFileSync('data', Buffer.alloc(4096)) } catch {}`;
  const path = writeScenario({ nodes: [{ program: 'node', args: ['-e', source], workload: true }] });
  for (const kind of ['pause', 'power-loss', 'disk-full']) {
    const run = await weftRun(path, { flags: ['--chaos', kind] });
    t.equal(run.result.verdict, 'passed', run.result.reason);
    t.ok(run.result.faults_fired > 0, kind);
    const schedule = readJson(run.out, 'schedule.json');
    t.equal(schedule.chaos, undefined);
    t.equal(schedule.events[0].id, `${kind}-1`);
  }
});
