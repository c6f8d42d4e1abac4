import { checkRound, startChecking } from '../../src/checks/checking.ts';
import { conclude, remarksOf } from '../../src/checks/conclude.ts';
import { decide } from '../../src/run/verdict.ts';
import { scenarioFromValue } from '../../src/scenario/load.ts';
import { SECOND } from '../../src/timeline/time.ts';

export const NAMES = ['a', 'b', 'c', 'd'];

export function observerFor(checks) {
  const nodes = NAMES.map((name) => ({ name, program: 'node' }));
  const scenario = scenarioFromValue({ nodes, checks: { sample: { http: { port: 80 } }, ...checks } }, '/app');
  return startChecking(scenario.checks, scenario.nodes);
}

/** With the verdict that the checks alone would earn. Most of these observers are given no rounds to sample. */
export async function finish(observer, ending = {}) {
  const evidence = await conclude(observer, {
    endNs: 0n,
    readLog: () => '',
    readFile: () => undefined,
    isDamaged: () => false,
    isLogCutOff: () => false,
    onHost: (path) => path,
    ...ending,
  });
  const { failure, rounds, keepsEverything } = observer;
  const wasSampled = rounds.some(({ nodes }) => !keepsEverything || nodes.some(({ sample }) => sample !== undefined));
  const demands = Object.keys(evidence).filter((demand) => demand !== 'check sample' || wasSampled);
  const { verdict, lacks } = decide(failure !== undefined, demands, evidence);
  return {
    ...remarksOf(observer),
    evidence,
    failure,
    verdict,
    reason: failure ? `${failure.check}: ${failure.message}` : lacks.join('; '),
  };
}

/** Judges five minutes of rounds, five seconds apart. `viewAt` says how a node differs from a silent, healthy one. */
export function judge(checks, viewAt) {
  let observer = observerFor(checks);
  for (let second = 0; second <= 300; second += 5) {
    const nodes = NAMES.map((name) => ({ name, boots: 1, isUp: true, cutFrom: [], ...viewAt(name, second) }));
    checkRound(observer, { atNs: BigInt(second) * SECOND, nodes });
    // A snapshot copies the observer in mid-run.
    if (second === 100) observer = structuredClone(observer);
  }
  return finish(observer, { endNs: 300n * SECOND });
}
