// Deals with a guest that makes no call. There is no repeatable point at which to stop it, so that comes last.
import type { GuestProcess } from '../host/guest-process.ts';
import type { Space } from '../kernel/process/process.ts';
import { roughDuration } from '../spec/duration.ts';
import type { Run } from './run.ts';

/** Returns whether the guest's request has come. */
export function awaitTurnEnd(run: Run, space: Space, guest: GuestProcess): boolean {
  const message = guest.awaitRequest();
  if (message === 'nothing') guest.probe();
  if (typeof message !== 'bigint') return message === 'request';

  const { scenario, scheduler } = run.state.world;
  const who = `${space.owner.settings.name} on ${space.owner.node.spec.name}`;
  if (message > scenario.spinLimitNs / 2n) run.notice(`${who} is busy: it has been computing without any call`);
  // Once a run cannot be replayed exactly, there is nothing to gain from more patience.
  const tooLong = message > scenario.spinLimitNs || scheduler.parks > 0;
  if (tooLong) {
    run.notice(
      `${who} made no call in ${roughDuration(scenario.spinLimitNs)} of CPU time, so virtual time moves on without it ` +
        'and this run cannot be replayed exactly; --spin-limit sets that limit',
    );
  }
  guest.answerSpin(tooLong || run.extensions.some((extension) => extension.urgent?.()));
  return false;
}
