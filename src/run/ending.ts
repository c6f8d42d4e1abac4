// The outcome of a run that no node ended.
import { shortList } from '../base/words.ts';
import { describeWaiting } from '../kernel/waiting.ts';
import { listeners } from '../net/network.ts';
import { roughDuration } from '../spec/duration.ts';
import { NEVER } from '../timeline/time.ts';
import type { GuestNode, RunState, World } from '../world.ts';
import { likeness, type Outcome } from './outcome.ts';
import { describeWait, isMet } from './readiness.ts';
import { tailLines } from './tail.ts';

const PROCESSES_SHOWN = 20;

export function whyNotStarted(world: World, { spec }: GuestNode): string {
  const unmet = spec.startAfter.filter((awaited) => !isMet(world, awaited));
  const waits = (unmet.length > 0 ? unmet : spec.startAfter).map((awaited) => describeWait(world, awaited));
  return `${spec.name}: has not started${waits.length > 0 ? `, since it waits for ${waits.join(' and ')}` : ''}`;
}

export function describeNodes({ world }: RunState): string[] {
  return world.nodes.flatMap((node) =>
    node.life.phase === 'waiting'
      ? whyNotStarted(world, node)
      : shortList(describeWaiting(world, node), PROCESSES_SHOWN),
  );
}

export function outcomeAtRest(state: RunState, atUntil: boolean): Outcome {
  const { world } = state;
  const { attached } = world.console;
  const { untilNs = NEVER } = world.schedule;
  // A server that nobody has called is not stuck: it would go on waiting until the limit.
  const serving = attached && untilNs !== NEVER && listeners(world.network).some((port) => port.guestConnections === 0);
  const end = atUntil || serving ? 'until' : 'standstill';
  const when =
    end === 'until' ? `the run reached its limit of ${roughDuration(untilNs)}` : 'nothing can happen any more';
  const stalled = world.nodes.filter((node) => node.spec.workload && node.life.phase !== 'exited');
  if (stalled.length === 0 || (attached && end === 'until')) {
    return { reason: when, end, details: [] };
  }

  const names = stalled.map((node) => node.spec.name).join(', ');
  const logs = stalled.flatMap(({ life, spec }) =>
    tailLines(life)
      .slice(-5)
      .map((line) => `${spec.name}: ${line}`),
  );
  return {
    reason: attached ? `deadlock: ${when}` : `${names} stalled: ${when}`,
    end,
    signature: `${names} stalled`,
    place: likeness(
      stalled
        .flatMap((node) => describeWaiting(world, node))
        .join()
        .replace(/; its next timer[^,]*/g, ''),
    ),
    details: [...(attached ? [] : logs), ...describeNodes(state)],
  };
}
