import { EAGAIN, EINVAL } from '../../base/errno.ts';
import type { Call, Handler } from '../call.ts';
import { copyMappings } from '../memory/mappings.ts';
import { enqueue } from '../scheduling/run-queue.ts';
import { createChild, createSpace, createThread, nextPid, sendKeys } from './create.ts';
import { firstThread } from './process.ts';

const CLONE_VM = 0x100;
const CLONE_VFORK = 0x4000;
const CLONE_THREAD = 0x10000;
const EXIT_SIGNAL = 0xff;
const CLONE_PARENT_SETTID = 0x100000;
const CLONE_CHILD_CLEARTID = 0x200000;
const CLONE_CHILD_SETTID = 0x1000000;
const PROCESS_FLAGS =
  EXIT_SIGNAL | CLONE_VM | CLONE_VFORK | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID;

/** Each is a real process on the host, so a guest that forks without end must meet a limit. */
const PROCESS_LIMIT = 512;

export const clone: Handler = (call) => {
  const { world, process, thread } = call;
  const flags = call.int(0);
  if (flags & CLONE_THREAD) return createThread(process, thread.space, nextPid(process.node), thread.signalMask).tid;
  if (flags & ~PROCESS_FLAGS || (flags & CLONE_VM && !(flags & CLONE_VFORK))) return -EINVAL;
  if (process.node.processes.size >= PROCESS_LIMIT) {
    call.outside.notice(`${process.node.spec.name} has reached the limit of ${PROCESS_LIMIT} processes`);
    return -EAGAIN;
  }

  const child = createChild(world, process);
  const space = flags & CLONE_VM ? thread.space : createSpace(world, child);
  createThread(child, space, child.pid, thread.signalMask);
  if (space !== thread.space) {
    space.mappings = copyMappings(thread.space.mappings);
    call.outside.guests.fork(thread.space.id, space.id, thread.tid, child.pid).complete(child.pid, 0, 0n);
    sendKeys(call, space);
    enqueue(world, space);
  }
  return child.pid;
};

export function awaitVfork(call: Call): number {
  const child = call.process.node.processes.get(call.int(0));
  if (!child || firstThread(child)?.space !== call.thread.space) return 0;
  return call.block({ on: [call.process.childChanged], what: 'its vfork child to exec', uninterruptible: true });
}
