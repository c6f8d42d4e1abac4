import { roughDuration } from '../scenario/duration.ts';
import { earlier, NEVER } from '../timeline/time.ts';
import { explain } from './descriptors/kinds.ts';
import { firstThread, type Process } from './process/process.ts';
import type { GuestNode, World } from './world.ts';

const LONGEST_LINE = 300;

function waitsOf(world: World, process: Process): string {
  const { space } = firstThread(process)!;
  if (process.stopped || process.node.paused) return `is ${process.stopped ? 'stopped by a signal' : 'paused'}`;
  if (space.queued || space === world.scheduler.running) return 'is running';
  const waits = [...process.threads.values()].flatMap(({ blocked, tid }) => {
    if (!blocked?.wait) return tid === process.pid ? ['a lock, a sleep or another of its threads'] : [];
    const subjects = blocked.wait.subjects?.map((description) => explain(description, world)).join(', ');
    return subjects ? `${blocked.wait.what} on ${subjects}` : blocked.wait.what;
  });
  const text = `is waiting for ${[...new Set(waits)].join('; ')}`;
  const timerNs = earlier(space.deadlineNs, space.idleUntilNs);
  const timer = timerNs === NEVER ? '' : `; its next timer is due at ${roughDuration(timerNs)}`;
  return (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}...` : text) + timer;
}

/** One line for each living process. */
export function describeWaiting(world: World, node: GuestNode): string[] {
  return [...node.processes.values()]
    .filter((process) => process.waitStatus === undefined)
    .map((process) => `${node.spec.name}: ${process.settings.name} (pid ${process.pid}) ${waitsOf(world, process)}`);
}
