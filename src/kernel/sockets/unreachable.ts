import type { Call } from '../call.ts';

/** Tells the user of the destinations outside the world that this call asked for. */
export function nameUnreachable({ world, outside }: Call): void {
  const { unreachable } = world.network;
  if (unreachable.length === 0) return;
  for (const destination of unreachable.splice(0)) {
    world.network.missed.add(destination);
    outside.notice(`${destination} is outside the simulated network, so it is unreachable`);
  }
}
