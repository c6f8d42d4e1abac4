// Deals with a guest that makes no call. Unless it spins, there is no repeatable point to stop it at, so that comes last.
import type { GuestProcess, QuietReport } from '../host/guest-process.ts';
import { FIRST_LOOK_STEPS, orderAfter, type SpinOrder } from '../host/spins.ts';
import type { Space } from '../kernel/process/process.ts';
import { roughDuration } from '../spec/duration.ts';
import type { Run } from './run.ts';

function isOutOfPatience(run: Run, { owner }: Space, quietNs: bigint): boolean {
  const { scenario, scheduler } = run.state.world;
  const who = `${owner.settings.name} on ${owner.node.spec.name}`;
  if (quietNs > scenario.spinLimitNs / 2n) run.notice(`${who} is busy: it has been computing without any call`);
  // Once a run cannot be replayed exactly, there is nothing to gain from more patience.
  const tooLong = quietNs > scenario.spinLimitNs || scheduler.inexactParks > 0;
  if (tooLong) {
    run.notice(
      `${who} made no call in ${roughDuration(scenario.spinLimitNs)} of CPU time, so virtual time moves on without it ` +
        'and this run cannot be replayed exactly; --spin-limit sets that limit',
    );
  }
  return tooLong || run.extensions.some((extension) => extension.urgent?.());
}

function orderFor(run: Run, space: Space, { quietNs, probes, steps }: QuietReport): SpinOrder {
  if (steps.length > 0) return orderAfter(steps);
  // Steps are slow, so a long computation is looked at less and less often.
  if (Number.isInteger(Math.log2(probes))) return { steps: FIRST_LOOK_STEPS, park: false };
  return { steps: 0, park: isOutOfPatience(run, space, quietNs) };
}

/** Returns whether the guest's request has come. */
export function awaitTurnEnd(run: Run, space: Space, guest: GuestProcess): boolean {
  const message = guest.awaitRequest();
  if (message === 'nothing') guest.probe();
  else if (message !== 'request') guest.sendOrder(orderFor(run, space, message));
  return message === 'request';
}
