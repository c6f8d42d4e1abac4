// Follows a call back through promises, ticks and timers, to the user's code that asked for it.
import { createHook, executionAsyncResource } from 'node:async_hooks';
import { isLibrary, locationIn } from '../wire/notes.ts';

const MOST = { frames: 60, links: 48 };
/** What lasts, and serves one caller after another. Whoever made it did not ask for what it does now. */
const SHARED = /^(TCP|TCPSERVER|TLS|PIPE|PIPESERVER|UDP|SIGNAL|PROCESS|FSEVENT)WRAP$|^(HTTP|MESSAGEPORT|WORKER)/;

interface Link {
  trace: { stack?: unknown };
  earlier: Link | undefined;
  depth: number;
  frames?: string[];
}

const links = new WeakMap<object, Link>();

export function linkHere(): Link {
  const { stackTraceLimit } = Error;
  const trace = {};
  Error.stackTraceLimit = MOST.frames;
  Error.captureStackTrace(trace);
  Error.stackTraceLimit = stackTraceLimit;
  const earlier = links.get(executionAsyncResource());
  return earlier && earlier.depth < MOST.links
    ? { trace, earlier, depth: earlier.depth + 1 }
    : { trace, earlier: undefined, depth: 0 };
}

export const framesIn = (stack: unknown) => String(stack).split('\n').filter(locationIn);
export const hasUsersFrame = (frames: string[]) => frames.some((frame) => !isLibrary(locationIn(frame)!.path));

export function framesOf(link: Link | undefined): string[] {
  if (!link) return [];
  const own = (link.frames ??= framesIn(link.trace.stack));
  return hasUsersFrame(own) ? own : [...new Set([...own, ...framesOf(link.earlier)])];
}

/** `onEach` is called as each asynchronous step is planned. */
export function followSteps(onEach: () => void): void {
  createHook({
    init(_id, type, _trigger, resource) {
      if (SHARED.test(type)) links.delete(resource);
      else links.set(resource, linkHere());
      onEach();
    },
  }).enable();
}
