import { stepClock } from '../../clock/clock.ts';
import { announceClock } from '../../kernel/node.ts';
import type { GuestNode } from '../../kernel/world.ts';
import type { Stage } from '../stage.ts';

export function step({ kernel }: Stage, node: GuestNode, byNs: bigint): void {
  if (byNs === 0n) return;
  stepClock(node.clock, kernel.world.timeline.nowNs, byNs);
  announceClock(kernel, node);
}
