// Deals with a guest that makes no call. Unless it spins, there is no repeatable point to stop it at, so that comes last.
import type { GuestProcess } from '../host/guest-process.ts';
import type { Space } from '../kernel/process/process.ts';
import { nameOnNode } from '../kernel/waiting.ts';
import { roughDuration } from '../spec/duration.ts';
import { MILLISECOND } from '../timeline/time.ts';
import type { Run } from './run.ts';

/** A spin that has just ended reports before it has had time for a call. */
const LEAST_QUIET_NS = 20n * MILLISECOND;

function isOutOfPatience(run: Run, { owner }: Space, quietNs: bigint): boolean {
  if (quietNs < LEAST_QUIET_NS) return false;
  const { schedule, scheduler } = run.state.world;
  const who = nameOnNode(owner);
  if (quietNs > schedule.spinLimitNs / 2n) run.notice(`${who} is busy: it has been computing without any call`);
  // Once a run cannot be replayed exactly, there is nothing to gain from more patience.
  const tooLong = quietNs > schedule.spinLimitNs || scheduler.parkedInexactly;
  if (tooLong) {
    run.notice(
      `${who} made no call in ${roughDuration(schedule.spinLimitNs)} of CPU time, so virtual time moves on without it ` +
        'and this run cannot be replayed exactly; --spin-limit sets that limit',
    );
  }
  return tooLong || run.extensions.some((extension) => extension.urgent?.());
}

/** Returns whether the guest's request has come. */
export function awaitTurnEnd(run: Run, space: Space, guest: GuestProcess): boolean {
  const message = guest.awaitRequest();
  if (message === 'nothing') guest.probe();
  if (typeof message === 'string') return message === 'request';
  space.parkedUntilNs = 0n;
  guest.sendOrder(guest.spins.orderFor(message) ?? { steps: 0, park: isOutOfPatience(run, space, message.quietNs) });
  return false;
}
