// Lets the rest of the world run while a thread makes no call. Each park is twice as long, so that any deadline is reached.
import { earlier, MICROSECOND, MILLISECOND, SECOND } from '../../timeline/time.ts';
import type { Call } from '../call.ts';

const FIRST_EXACT_PARK_NS = 128n * MICROSECOND;
/** Each of these costs far more CPU time to decide on. */
const FIRST_INEXACT_PARK_NS = 100n * MILLISECOND;
const LONGEST_PARK_NS = 6000n * SECOND;
const REMARKABLE_SPIN_NS = 10n * SECOND;

function doubled(firstNs: bigint, times: number): bigint {
  return earlier(firstNs << BigInt(Math.min(times, 64)), LONGEST_PARK_NS);
}

/** Returns 1 if the shim should not wait for the next probe. An endless spin would use up virtual time that way. */
export function park(call: Call): number {
  const { process, world } = call;
  const isExact = call.int(0) !== 0;
  const parkNs = isExact
    ? doubled(FIRST_EXACT_PARK_NS, Math.max(0, call.int(1)))
    : doubled(FIRST_INEXACT_PARK_NS, world.scheduler.inexactParks++);
  if (isExact && parkNs > REMARKABLE_SPIN_NS) {
    const who = `${process.settings.name} on ${process.node.spec.name}`;
    call.outside.notice(`${who} is busy: it spins in a loop that makes no call and changes nothing`);
  }
  call.thread.space.parkedUntilNs = call.nowNs + parkNs;
  call.takeTime(parkNs);
  return Number(isExact && parkNs < LONGEST_PARK_NS);
}
