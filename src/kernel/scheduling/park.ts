// Lets the rest of the world run while a thread makes no call. Parks in a row get longer, so that any deadline is reached.
import { earlier, MICROSECOND, MILLISECOND, SECOND } from '../../timeline/time.ts';
import type { Call } from '../call.ts';
import { nameOnNode } from '../waiting.ts';

const FIRST_SPIN_PARK_NS = 128n * MICROSECOND;
/** A spin that is looked at in vain is late by under a tenth of its wait. */
const SPIN_PARKS_PER_DOUBLING = 8;
/** About the time between two probes, so that work at first takes as long as it would on Linux. */
const FIRST_WORK_PARK_NS = 50n * MILLISECOND;
const WORK_PARKS_PER_DOUBLING = 32;
const LONGEST_PARK_NS = 6000n * SECOND;
const REMARKABLE_SPIN_NS = SECOND;

function doubled(firstNs: bigint, times: number): bigint {
  return earlier(firstNs << BigInt(Math.min(Math.floor(times), 64)), LONGEST_PARK_NS);
}

function parkWork(call: Call, count: number): number {
  const parkNs = doubled(FIRST_WORK_PARK_NS, count / WORK_PARKS_PER_DOUBLING);
  call.world.scheduler.parkedInexactly = true;
  call.thread.space.parkedUntilNs = call.nowNs + parkNs;
  call.takeTime(parkNs);
  return 0;
}

function parkSpin(call: Call, count: number): number {
  const { process, thread, nowNs } = call;
  if (count === 0) thread.spinsSinceNs = nowNs;
  if (nowNs - thread.spinsSinceNs > REMARKABLE_SPIN_NS) {
    call.outside.notice(`${nameOnNode(process)} is busy: it spins in a loop that makes no call and changes nothing`);
  }
  const leastNs = doubled(FIRST_SPIN_PARK_NS, count / SPIN_PARKS_PER_DOUBLING);
  // Another process can change shared memory unseen.
  const mostNs = thread.space.mappings.length > 0 ? leastNs : doubled(FIRST_SPIN_PARK_NS, count);
  thread.space.parkedUntilNs = nowNs + mostNs;
  call.takeTime(leastNs);
  // Without a probe to wait for, an endless spin would soon use up all of virtual time.
  return leastNs < LONGEST_PARK_NS ? Number(mostNs - leastNs) + 1 : 0;
}

/** Returns for how much longer the thread may wait for another of its process to run, before it reports again. */
export function park(call: Call): number {
  const count = Math.max(0, call.int(1));
  return call.int(0) === 0 ? parkWork(call, count) : parkSpin(call, count);
}
