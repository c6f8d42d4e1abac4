// After a change: hunts around a stored failure, so that "gone" is earned as any pass is.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifDefined } from '../base/defined.ts';
import { onceEach } from '../base/once-each.ts';
import { counted } from '../base/words.ts';
import { faultOf } from '../faults/kinds/index.ts';
import type { StoredRun } from '../folder/stored.ts';
import { confirmFailure } from '../hunt/confirm.ts';
import { type Assignment, Crew } from '../hunt/crew.ts';
import type { HuntPlan, Trial } from '../hunt/plan.ts';
import { isSoundRun, Tally } from '../hunt/tally.ts';
import { Launcher } from '../record/launcher.ts';
import type { RecordedRun } from '../record/record.ts';
import { Patience } from '../run/patience.ts';
import { sharedBootSeed } from '../run/schedule.ts';
import { type Decision, isPlaced } from '../run/verdict.ts';
import { defaultChaosNodes } from '../spec/defaults.ts';
import type { Scenario } from '../spec/scenario.ts';
import { neighbourhoodOf, newSeed, type StoredFault, type Sweep, underSeed } from './neighbours.ts';
import { seedsForRate } from './rate.ts';

/** Each has a `Math.random` of its own. Beyond them, seeds share boots as a hunt's do. */
const OWN_BOOTS = 48;
/** For faults that are also moved from call to call. */
const SEEDS_AS_STORED = { drawn: 6, placed: 24 };
/** Chaos is drawn afresh for three times as many seeds as the hunt needed, within these bounds. */
const FRESH_DRAWS = { times: 3, least: 12, most: 64 };
/** After a failure of another sort, how many more runs look for the stored one. */
const RUNS_AFTER_ANOTHER_FAILURE = 16;

export interface SearchOptions extends Pick<Assignment, 'jobs' | 'budgetMs' | 'signal'> {
  /** Called once, with the live tally and how many runs are planned. */
  showProgress?(tally: Tally, planned: number): void;
}

export interface SearchAround extends Decision {
  tally: Tally;
  sweeps: Sweep[];
  /** How many seeds had the stored faults, and how many had chaos drawn afresh. */
  newSeeds: number;
  freshDraws: number;
  /** In how many runs all the stored faults fired. Absent if there are none. */
  firedIn?: number;
  failure?: RecordedRun;
}

function storedFaults({ schedule, result }: StoredRun): StoredFault[] {
  return result.firings.flatMap(({ id, at_ns, fired }) => {
    const event = schedule.events.find((candidate) => candidate.id === id);
    return event && fired ? { event, firedNs: BigInt(at_ns) } : [];
  });
}

/** The scenario as the hunt had it, with only the kinds of chaos that the failure needed. */
function withFreshChaos({ schedule, manifest: { origin } }: StoredRun, faults: StoredFault[]): Scenario {
  const kinds = [...new Set(faults.flatMap(({ event }) => event.drawn ?? []))];
  const untilNs = ifDefined(origin?.chaos?.until_ns, BigInt) ?? faults.find(({ event }) => event.drawn)?.event.untilNs;
  const nodes = origin?.chaos?.nodes.filter((node) => node in schedule.nodes) ?? defaultChaosNodes(schedule.nodes);
  const chaos = kinds.length > 0 && untilNs ? { kinds, nodes, untilNs, atMost: origin?.chaos?.at_most } : undefined;
  const pace = origin?.pace ?? schedule.pace;
  return { ...schedule, pace, seed: undefined, bootSeed: undefined, events: schedule.events.filter(isPlaced), chaos };
}

function countNewSeeds({ manifest: { origin } }: StoredRun, faults: StoredFault[]): number {
  if (faults.some(({ event }) => event.drawn)) return SEEDS_AS_STORED.drawn;
  return faults.length > 0 && !origin ? SEEDS_AS_STORED.placed : seedsForRate(origin);
}

function countFreshDraws({ manifest: { origin } }: StoredRun): number {
  const { times, least, most } = FRESH_DRAWS;
  return origin ? Math.min(most, Math.max(least, Math.ceil((times * origin.runs) / origin.failures))) : 2 * least;
}

/** `folder` holds the run of the stored schedule, and gets that of a failure if there is one. */
export async function searchAround(given: StoredRun, folder: string, options: SearchOptions): Promise<SearchAround> {
  const events = given.schedule.events.filter(({ action }) => !faultOf(action).isMeasured);
  const stored = { ...given, schedule: { ...given.schedule, events } };
  const { schedule, inputs, manifest, result: recorded } = stored;
  const { notice, ...setup } = { ...stored.setup, hiddenPaths: [...stored.setup.hiddenPaths, folder] };
  const startMs = performance.now();
  const faults = storedFaults(stored);
  const needed = storedFaults(given);
  const patience = new Patience(notice);
  const around = await patience.during('the run without its faults', 0, () =>
    neighbourhoodOf(stored, faults, new Launcher({ ...setup, notice }, { inputs, extensions: [patience] })),
  );
  const scenario = withFreshChaos(stored, needed);
  const newSeeds = countNewSeeds(stored, needed);
  // Lags that no chaos drew were the seed's own pace.
  const wasPace = !scenario.chaos && needed.some(({ event }) => event.drawn);
  const freshDraws = scenario.chaos ? countFreshDraws(stored) : wasPace ? seedsForRate(manifest.origin) : 0;

  function* trials(): Generator<Trial> {
    const asStored = (number: number): Trial => {
      const seed = newSeed(schedule, 2 ** 20 + number);
      const sharesBoot = number >= OWN_BOOTS && faults.length === 0;
      const paced = faults.length === 0 ? { ...schedule, pace: scenario.pace } : schedule;
      return {
        seed,
        schedule: underSeed(paced, seed, sharesBoot ? around.bootPointNs : undefined, sharedBootSeed(seed)),
      };
    };
    for (const near of around.near) yield { seed: near.seed, schedule: near };
    for (let number = 0; number < newSeeds; number++) yield asStored(number);
    for (const far of around.far) yield { seed: far.seed, schedule: far };
    for (let number = 0; number < freshDraws; number++) yield { seed: newSeed(schedule, 2 ** 30 + number) };
  }

  const keptIn = join(folder, 'hunted');
  const plan: HuntPlan = {
    scenario,
    setup,
    inputs,
    keptIn,
    match: manifest.origin?.match,
    firstSeed: 0n,
    midnightMs: 0,
    guide: false,
  };
  const tally = new Tally();
  const planned = around.near.length + around.far.length + newSeeds + freshDraws;
  options.showProgress?.(tally, planned);
  const budgetMs = options.budgetMs - (performance.now() - startMs);
  const crew = new Crew({ ...options, plan, budgetMs, notice: onceEach(notice) });
  const waiting = trials();

  let lastRun = Infinity;
  let firedIn = 0;
  let wasHeard = false;
  const owedBytes = recorded.visited_bytes ?? Number(inputs.some(({ input }) => input.type === 'data'));
  const end = await crew.work(
    () => (tally.runs < lastRun ? (waiting.next().value as Trial | undefined) : undefined),
    (report, trial) => {
      const isAimed = trial.schedule !== undefined;
      // At the fault's own site, a failure without the symptom is most likely the same bug in other words.
      if (report.verdict === 'other' && isAimed && around.near.includes(trial.schedule!)) report.verdict = 'failed';
      tally.add(report);
      const allFired = isAimed && around.sweeps.every(({ event }) => report.firedIds?.includes(event.id));
      if (allFired && report.verdict !== 'other' && isSoundRun(report)) firedIn++;
      wasHeard ||= isSoundRun(report) && (report.visitedBytes ?? 0) >= owedBytes;
      if (report.verdict !== 'failed' && !report.isStuck) return;
      const isStored = report.verdict === 'failed' && report.signature === recorded.signature;
      lastRun = Math.min(lastRun, isStored ? 0 : tally.runs + RUNS_AFTER_ANOTHER_FAILURE);
    },
  );

  const start = { setup: stored.setup, inputs, folder };
  const failure = await confirmFailure(tally, start, folder, recorded.signature).finally(() =>
    rmSync(keptIn, { recursive: true, force: true }),
  );
  const decision = tally.decide({ ...scenario, chaos: undefined }, end === 'budget' ? 'done' : end, {
    'the plan':
      end !== 'budget' || `only ${tally.runs} of the ${planned} runs that it takes were tried; raise --budget`,
    'the input':
      wasHeard || owedBytes === 0 || 'the recorded traffic no longer reaches the program; record a new session',
    'the faults':
      firedIn > 0 || `the faults never fired in ${counted(tally.runs, 'run')}, so this shows no fix; hunt again`,
  });
  return {
    ...decision,
    tally,
    sweeps: around.sweeps,
    newSeeds,
    freshDraws,
    firedIn: faults.length > 0 ? firedIn : undefined,
    failure,
  };
}
