// A busy machine: calls cost more, and computing takes the time that a rehearsal measured, or several times that.
import { rounderAndSmaller } from '../../base/numbers.ts';
import { setStalls, type Stall } from '../../kernel/scheduling/stalls.ts';
import { roughDuration } from '../../spec/duration.ts';
import { objectOf, requiredKey } from '../../spec/keys.ts';
import { listOf, positiveDelay, whole } from '../../spec/notations.ts';
import { TARGET } from '../../spec/targets.ts';
import { drawInteger, drawMagnitude } from '../../timeline/fate.ts';
import type { Aim, DrawnFault } from '../aim.ts';
import { drawComputation } from '../computations.ts';
import type { Fault } from '../fault.ts';
import { nodeAt } from '../stage.ts';

/** A call costs 1 µs, where on Linux one and the work around it take about this many. */
const USUAL_SLOWNESS = 8;
const SLOWEST_TIMES = 3;

const drawTimes = ({ draw, scenario }: Aim) =>
  Math.round(drawMagnitude(draw, 1, scenario.chaos?.atMost?.['slow-cpu'] ?? SLOWEST_TIMES));

function drawSlowCalls(aim: Aim): DrawnFault {
  const { draw, scenario, startNs, untilNs } = aim;
  const action = {
    type: 'slow_cpu',
    node: drawInteger(draw, scenario.nodes.length),
    times: USUAL_SLOWNESS * drawTimes(aim),
  } as const;
  return { spot: { trigger: { atNs: BigInt(startNs) }, atNs: startNs }, action, forNs: untilNs - startNs };
}

export const slowCpu: Fault<{ node: number; times: number }> = {
  summary: "Make each of a node's calls cost more than its microsecond",
  keys: { node: TARGET, times: requiredKey('times', whole('How many times as much', 1, 1000)) },
  chaos: {
    'slow-cpu': {
      mostPerMinute: 0,
      isHealthy: true,
      worth: 0,
      size: { unit: 'factor', limit: (event) => event },
      draw: drawSlowCalls,
      open: (aim) => drawComputation(aim, drawTimes(aim)),
    },
  },
  fire(stage, { node, times }) {
    nodeAt(stage, node).slowness *= times;
    return true;
  },
  heal: (stage, { node, times }) => void (nodeAt(stage, node).slowness /= times),
  lasting: true,
  describe: ({ node, times }, names) => `${names[node]}'s calls take ${times} times as long`,
  simpler: (action) =>
    rounderAndSmaller(BigInt(action.times), 2n).map((times) => ({ ...action, times: Number(times) })),
};

const STALL = objectOf<Stall>({
  calls: requiredKey('calls', whole("How many of the thread's calls after the stall before it", 1)),
  takesNs: requiredKey('takes', positiveDelay('How long the computing before that call takes')),
});

const totalNs = (stalls: Stall[]) => stalls.reduce((sum, { takesNs }) => sum + takesNs, 0n);

export const compute: Fault<{ node: number; thread: number; stalls: Stall[] }> = {
  summary: "Give a thread's computing the time that slow-cpu measured",
  keys: {
    node: TARGET,
    thread: requiredKey('thread', whole('Its id', 1)),
    stalls: requiredKey('stalls', listOf(STALL, 'Where it stalls', 1)),
  },
  fire(stage, { node, thread: tid, stalls }) {
    const [thread] = [...nodeAt(stage, node).processes.values()].flatMap(({ threads }) => threads.get(tid) ?? []);
    if (thread) setStalls(stage.kernel, thread, stalls);
    return thread !== undefined;
  },
  isMeasured: true,
  describe: ({ node, stalls }, names) => `${names[node]} computes for ${roughDuration(totalNs(stalls))}`,
  simpler: (action) =>
    action.stalls.length > 1 ? [{ ...action, stalls: action.stalls.slice(0, action.stalls.length >> 1) }] : [],
};
