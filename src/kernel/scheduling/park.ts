import { MILLISECOND } from '../../timeline/time.ts';
import type { Call } from '../call.ts';

/** Lets the rest of the world run while a thread spins. Each park is twice as long, so that any deadline is reached. */
export function park(call: Call): number {
  call.takeTime((100n * MILLISECOND) << BigInt(Math.min(call.world.scheduler.parks++, 16)));
  return 0;
}
