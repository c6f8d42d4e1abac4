// A process's descriptors. All are virtual: the guest holds no real one but the shim's socket.
import { EBADF, EINVAL, EMFILE } from '../../base/errno.ts';
import type { DescriptionsByKind, Kernel } from '../../world.ts';
import { type Call, fail } from '../call.ts';
import { releaseLocksOf } from '../files/locks.ts';
import { openFileLimit } from '../machine/settings.ts';
import type { Process } from '../process/process.ts';
import { leaveEpollSets } from '../readiness/epoll.ts';
import type { Description, Kind } from './description.ts';
import { operationsOf } from './kinds.ts';

export interface Slot {
  description: Description;
  closeOnExec: boolean;
}

export function descriptionAt(call: Call, fd: number): Description {
  return call.process.slots[fd]?.description ?? fail(EBADF);
}

/** For calls that take only one kind of descriptor. */
export function descriptionOfKind<Wanted extends Kind>(call: Call, fd: number, kind: Wanted, errno = EINVAL) {
  const description = descriptionAt(call, fd);
  return description.kind === kind ? (description as DescriptionsByKind[Wanted]) : fail(errno);
}

/** The number that the next descriptor gets. Call it before any effect that EMFILE would have to undo. */
export function lowestFreeFd(process: Process, from = 0): number {
  const closed = process.slots.indexOf(undefined, from);
  const fd = closed < 0 ? Math.max(from, process.slots.length) : closed;
  return fd < openFileLimit(process.settings) ? fd : fail(EMFILE);
}

export function requireTwoFreeFds(process: Process): void {
  lowestFreeFd(process, lowestFreeFd(process) + 1);
}

export function install(process: Process, description: Description, closeOnExec: boolean, fd = lowestFreeFd(process)) {
  while (process.slots.length < fd) process.slots.push(undefined);
  process.slots[fd] = { description, closeOnExec };
  retain(description);
  return fd;
}

export function closeFd(kernel: Kernel, process: Process, fd: number, powerCut = false): void {
  const slot = process.slots[fd];
  if (!slot) return;
  process.slots[fd] = undefined;
  // Closing any descriptor of a file drops all of the process's record locks on it.
  if (slot.description.kind === 'file') releaseLocksOf(process, slot.description.inode);
  release(kernel, slot.description, powerCut);
}

export function retain(description: Description): void {
  description.references++;
}

export function release(kernel: Kernel, description: Description, powerCut = false): void {
  if (--description.references > 0) return;
  leaveEpollSets(description);
  operationsOf(description).close?.(description, kernel, powerCut);
}
