import { resolve } from 'node:path';
import { defined } from '../base/defined.ts';
import { UsageError } from '../base/errors.ts';
import { defaultChaosNodes, defaultChaosUntilNs } from '../spec/defaults.ts';
import { parseOffset, parsePositiveDelay } from '../spec/duration.ts';
import { type ChaosSpec, PACES, type Scenario } from '../spec/scenario.ts';
import { parseStartTime } from '../spec/start-time.ts';
import { parseChoice, parseSeed, parseUntil } from '../spec/values.ts';
import { parseService } from './keys/live.ts';
import { parseChaosSpec, parseDiskSpec, parseNetSpec } from './option-specs.ts';
import { parseOption } from './parse-option.ts';

/** Each of these is also a scenario key. */
export const SHAPING_OPTIONS = {
  seed: "Any unsigned 64-bit integer [default: the scenario's, else a fresh one]",
  bootSeed: 'The seed up to the snapshot point [default: the seed]',
  net: 'Such as latency=uniform:1ms-5ms,loss=0.2,bandwidth=1000000',
  disk: 'Such as fsync_lies=true,enospc_after_bytes=65536,latency=exp:2ms,model=ext4',
  skew: 'Wall-clock offset, such as -90s',
  chaos: 'Fault kinds for the seed to schedule, such as reset,pause=200ms, or all, or flaky',
  pace: 'even keeps every call as fast as its neighbours [default: varied]',
  until: 'Limit on virtual time, such as 10m',
  startTime: 'The wall clock at time zero: an ISO date, or now',
  spinLimit: 'CPU time that a guest may spend without a call before it is parked [default: 10s]',
};

/** As typed on the command line. */
export interface RunOptions extends Partial<Record<keyof typeof SHAPING_OPTIONS, string>> {
  writeThrough?: string[];
  live?: boolean;
  allow?: string[];
}

/** Options win over the scenario, setting by setting. `--disk` and `--skew` go to every node. */
export function applyOptions(scenario: Scenario, options: RunOptions, cwd = process.cwd()): Scenario {
  const disk = parseOption('disk', options.disk, parseDiskSpec);
  const skewNs = parseOption('skew', options.skew, parseOffset);
  const untilNs = options.until === undefined ? scenario.untilNs : parseOption('until', options.until, parseUntil);
  const writeThrough = (options.writeThrough ?? []).map((path) => {
    if (path === '') throw new UsageError('--write-through: the path is empty; name a file or a folder');
    return resolve(cwd, path);
  });
  const allowed = options.allow?.flatMap(
    (text) => parseOption('allow', text, () => parseService(text, scenario)) ?? [],
  );
  return defined({
    ...scenario,
    seed: parseOption('seed', options.seed, parseSeed) ?? scenario.seed,
    bootSeed: parseOption('boot-seed', options.bootSeed, parseSeed) ?? scenario.bootSeed,
    startTimeNs: parseOption('start-time', options.startTime, parseStartTime) ?? scenario.startTimeNs,
    spinLimitNs: parseOption('spin-limit', options.spinLimit, parsePositiveDelay) ?? scenario.spinLimitNs,
    pace: parseOption('pace', options.pace, (written) => parseChoice(written, 'pace', PACES)) ?? scenario.pace,
    untilNs,
    network: { ...scenario.network, ...parseOption('net', options.net, (spec) => parseNetSpec(spec, scenario.nodes)) },
    nodes: scenario.nodes.map((node) => ({ ...node, skewNs: skewNs ?? node.skewNs, disk: { ...node.disk, ...disk } })),
    writeThrough: [...new Set([...scenario.writeThrough, ...writeThrough])],
    live: options.live ?? scenario.live,
    allow: allowed ? [...(scenario.allow ?? []), ...allowed] : scenario.allow,
    chaos: chaosFor(scenario, parseOption('chaos', options.chaos, parseChaosSpec), untilNs),
  });
}

function chaosFor(
  scenario: Scenario,
  given: Pick<ChaosSpec, 'kinds' | 'atMost'> | undefined,
  untilNs?: bigint,
): ChaosSpec | undefined {
  const { chaos } = scenario;
  if (!chaos) {
    return given && { ...given, nodes: defaultChaosNodes(scenario.nodes), untilNs: defaultChaosUntilNs(untilNs) };
  }
  // A window that was half of the run stays half of it, and one that no longer fits becomes half.
  const followsRun =
    untilNs !== scenario.untilNs &&
    (chaos.untilNs === defaultChaosUntilNs(scenario.untilNs) || (untilNs !== undefined && chaos.untilNs >= untilNs));
  const bounds = given?.atMost && { atMost: { ...chaos.atMost, ...given.atMost } };
  return { ...chaos, ...given, ...bounds, untilNs: followsRun ? defaultChaosUntilNs(untilNs) : chaos.untilNs };
}
