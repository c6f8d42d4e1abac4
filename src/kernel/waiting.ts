import { basename } from 'node:path';
import { roughDuration } from '../spec/duration.ts';
import { earlier, NEVER } from '../timeline/time.ts';
import type { GuestNode, World } from '../world.ts';
import type { Description } from './descriptors/description.ts';
import { explain } from './descriptors/kinds.ts';
import { firstThread, type Process, type Thread } from './process/process.ts';

const LONGEST_LINE = 300;

/** Event loops wake themselves through an eventfd or a pipe of their own, which says nothing about a stall. */
function isInternal(process: Process, description: Description): boolean {
  if (description.kind !== 'pipe') return description.kind === 'eventfd';
  const others = process.slots.map((slot) => slot?.description).filter((other) => other !== description);
  return others.some((other) => other?.kind === 'pipe' && other.pipe === description.pipe);
}

function polled(description: Description): Description[] {
  return description.kind === 'epoll'
    ? [...description.items.values()].flatMap((item) => polled(item.description))
    : [description];
}

function waitOf(world: World, { blocked, tid, process }: Thread): string | undefined {
  const wait = blocked?.wait;
  if (wait && !wait.subjects?.length) return wait.what;
  const subjects = wait?.subjects?.flatMap(polled).filter((description) => !isInternal(process, description)) ?? [];
  if (subjects.length === 0) return tid === process.pid ? 'a timer, a lock or another of its threads' : undefined;
  return `${wait!.what} on ${[...new Set(subjects.map((description) => explain(description, world)))].join(', ')}`;
}

function waitsOf(world: World, process: Process): string {
  const { space } = firstThread(process)!;
  if (process.stopped || process.node.paused) return `is ${process.stopped ? 'stopped by a signal' : 'paused'}`;
  if (space.parkedUntilNs > world.timeline.nowNs) return 'is in a loop that makes no call';
  if (space.queued || space === world.scheduler.running) return 'is running';
  const waits = [...process.threads.values()].flatMap((thread) => waitOf(world, thread) ?? []);
  const text = `is waiting for ${[...new Set(waits)].join('; ')}`;
  const timerNs = earlier(space.deadlineNs, space.idleUntilNs);
  const timer = timerNs === NEVER ? '' : `; its next timer is due at ${roughDuration(timerNs)}`;
  return (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}...` : text) + timer;
}

/** Node 24 and later call their first thread "MainThread" or "node-MainThread". */
function programName({ settings, executable }: Process): string {
  return settings.name.endsWith('MainThread') ? basename(executable) : settings.name;
}

export function nameOnNode(process: Process): string {
  return `${programName(process)} on ${process.node.spec.name}`;
}

/** One line for each living process. */
export function describeWaiting(world: World, node: GuestNode): string[] {
  return [...node.processes.values()]
    .filter((process) => process.waitStatus === undefined)
    .map((process) => `${node.spec.name}: ${programName(process)} (pid ${process.pid}) ${waitsOf(world, process)}`);
}
