// An orderly stop, as by a container runtime. Only the node's first process gets the SIGTERM.
import { INIT_PID } from '../../kernel/process/groups.ts';
import { SI_USER, SIGTERM } from '../../kernel/signals/numbers.ts';
import { sendSignal } from '../../kernel/signals/send.ts';
import { roughDuration } from '../../spec/duration.ts';
import { keyWithDefault } from '../../spec/keys.ts';
import { delay } from '../../spec/notations.ts';
import { TARGET } from '../../spec/targets.ts';
import { drawMagnitude } from '../../timeline/fate.ts';
import { after, SECOND } from '../../timeline/time.ts';
import { addEvent } from '../../timeline/timeline.ts';
import { type Aim, type DrawnFault, toNs } from '../aim.ts';
import type { Fault } from '../fault.ts';
import { drawVictim, noteHit, RESTART_SKEW, restartStillHit, withOffset } from '../on-nodes.ts';
import { nodeAt } from '../stage.ts';

export const DEFAULT_GRACE_NS = 10n * SECOND;

export function drawRestart(aim: Aim, restartSkewNs?: bigint): DrawnFault {
  const { node, spot, forNs } = drawVictim(aim);
  const fullNs = Number(aim.scenario.nodes[node]!.stopGraceNs ?? DEFAULT_GRACE_NS);
  // Only a full grace shows whether a process would ever have left.
  const graceNs = aim.first || aim.draw() < 0.5 ? fullNs : drawMagnitude(aim.draw, fullNs / 100, fullNs);
  const skew = restartSkewNs ? { restartSkewNs } : {};
  return { spot, action: { type: 'stop', node, graceNs: toNs(graceNs), ...skew }, forNs: graceNs + forNs };
}

export const stop: Fault<{ node: number; graceNs: bigint; restartSkewNs?: bigint }> = {
  summary: 'SIGTERM, then SIGKILL',
  keys: {
    node: TARGET,
    graceNs: keyWithDefault('grace', delay('The wait before SIGKILL'), DEFAULT_GRACE_NS),
    restartSkewNs: RESTART_SKEW,
  },
  chaos: { restart: { mostPerMinute: 4, draw: (aim) => drawRestart(aim) } },
  fire(stage, action, firing) {
    const { timeline } = stage.kernel.world;
    const node = nodeAt(stage, action.node);
    if (!stage.stopNode(node, 'graceful')) return false;
    addEvent(timeline, after(timeline.nowNs, action.graceNs), { owner: 'fault', step: 'endGrace', firing });
    sendSignal(stage.kernel, node.main!, { signal: node.spec.stopSignal ?? SIGTERM, code: SI_USER, pid: INIT_PID });
    noteHit(firing, node);
    return true;
  },
  heal: restartStillHit,
  restarts: true,
  describe: ({ node, graceNs, restartSkewNs }, names) =>
    `${names[node]} gets SIGTERM and ${roughDuration(graceNs)} to exit${withOffset(restartSkewNs)}`,
};
