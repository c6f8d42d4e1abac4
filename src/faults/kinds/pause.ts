// Every process of a node freezes, as in a long collection or a frozen cgroup. Its kernel still answers packets.
import { setPaused } from '../../kernel/node.ts';
import { TARGET } from '../../spec/targets.ts';
import type { Fault } from '../fault.ts';
import { drawVictim, noteHit, stillHit } from '../on-nodes.ts';
import { nodeAt } from '../stage.ts';

export const pause: Fault<{ node: number }> = {
  summary: 'Freeze a node while its clocks go on',
  keys: { node: TARGET },
  chaos: {
    pause: {
      mostPerMinute: 30,
      draw(aim) {
        const { node, ...timing } = drawVictim(aim, ['clock']);
        return { ...timing, action: { type: 'pause', node } };
      },
    },
  },
  fire(stage, action, firing) {
    const node = nodeAt(stage, action.node);
    if (!node.main) return false;
    setPaused(stage.kernel, node, true);
    noteHit(firing, node);
    return true;
  },
  heal(stage, _, firing) {
    const holding = stage.faults.firings.filter(
      ({ event, healedNs }) => event.action.type === 'pause' && healedNs === undefined,
    );
    const stillHeld = holding.flatMap(stillHit);
    for (const node of stillHit(firing)) if (!stillHeld.includes(node)) setPaused(stage.kernel, node, false);
  },
  lasting: true,
  describe: ({ node }, names) => `${names[node]} freezes`,
};
