import { optionalKey } from '../../spec/keys.ts';
import { offset } from '../../spec/notations.ts';
import { TARGET } from '../../spec/targets.ts';
import type { Fault } from '../fault.ts';
import { stepWallClock, withOffset } from '../on-nodes.ts';
import { nodeAt } from '../stage.ts';

export const start: Fault<{ node: number; skewNs?: bigint }> = {
  summary: 'Start a stopped node',
  keys: { node: TARGET, skewNs: optionalKey('skew', offset('Its new wall-clock offset')) },
  fire(stage, action) {
    const node = nodeAt(stage, action.node);
    if (node.main) return false;
    stepWallClock(stage, node, action.skewNs ?? 0n);
    stage.startNode(node, true);
    return true;
  },
  benign: true,
  describe: ({ node, skewNs }, names) => `${names[node]} starts${withOffset(skewNs)}`,
};
