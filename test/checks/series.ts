import { conclude } from '../../src/checks/conclude.ts';
import { createObserver, observeRound } from '../../src/checks/observer.ts';
import { decide } from '../../src/run/verdict.ts';
import { scenarioFromValue } from '../../src/scenario/load.ts';
import { SECOND } from '../../src/timeline/time.ts';

export const NAMES = ['a', 'b', 'c', 'd'];

export function observerFor(checks) {
  const nodes = NAMES.map((name) => ({ name, program: 'node' }));
  return createObserver(
    scenarioFromValue({ nodes, checks: { sample: { http: { port: 80 } }, ...checks } }, '/app').checks,
    NAMES,
  );
}

/** With the verdict that the checks alone would earn. Most of these observers are given no rounds to sample. */
export async function finish(observer, ending = {}) {
  const conclusion = await conclude(observer, {
    endNs: 0n,
    readLog: () => '',
    readFile: () => undefined,
    isDamaged: () => false,
    cutOffLogs: [],
    ...ending,
  });
  const { failure, evidence } = conclusion;
  const demands = Object.keys(evidence).filter(
    (demand) =>
      demand !== 'check sample' ||
      observer.answered.size > 0 ||
      (!observer.checks.module && observer.rounds.length > 0),
  );
  const { verdict, lacks } = decide(failure !== undefined, demands, evidence);
  return { ...conclusion, verdict, reason: failure ? `${failure.check}: ${failure.message}` : lacks.join('; ') };
}

/** Judges five minutes of rounds, five seconds apart. `viewAt` says how a node differs from a silent, healthy one. */
export function judge(checks, viewAt) {
  let observer = observerFor(checks);
  for (let second = 0; second <= 300; second += 5) {
    const nodes = NAMES.map((name) => ({ name, boots: 1, isUp: true, cutFrom: [], ...viewAt(name, second) }));
    observeRound(observer, { atNs: BigInt(second) * SECOND, nodes });
    // A snapshot copies the observer in mid-run.
    if (second === 100) observer = structuredClone(observer);
  }
  return finish(observer, { endNs: 300n * SECOND });
}
