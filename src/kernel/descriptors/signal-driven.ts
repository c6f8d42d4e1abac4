// O_ASYNC: a socket or a pipe sends its owner SIGIO when input arrives.
import type { GuestNode, Kernel } from '../../world.ts';
import type { Call } from '../call.ts';
import { groupMembers } from '../process/groups.ts';
import type { EventWaiter } from '../scheduling/blocking.ts';
import { SI_KERNEL } from '../signals/numbers.ts';
import { sendSignal } from '../signals/send.ts';
import type { Description } from './description.ts';
import { POLLERR, POLLHUP, POLLIN } from './flags.ts';
import { operationsOf } from './kinds.ts';

export const O_ASYNC = 0o20000;
const SIGIO = 29;

/** Waits on the description for as long as that lives. */
export interface SignalDriven extends EventWaiter {
  /** A pid, a negated process group, or 0. */
  owner: number;
}

export type SignalDrivenEvent = { owner: 'signalDriven'; description: Description; node: GuestNode };

export function signalDriven({ process: { node } }: Call, description: Description): SignalDriven {
  if (!description.signalDriven) {
    description.signalDriven = { owner: 0, event: { owner: 'signalDriven', description, node } };
    description.waitable.waiters.push(description.signalDriven);
  }
  return description.signalDriven;
}

export function setAsync(call: Call, description: Description, isOn: boolean): void {
  description.flags = isOn ? description.flags | O_ASYNC : description.flags & ~O_ASYNC;
  if (isOn) signalDriven(call, description);
}

export function runSignalDrivenEvent(kernel: Kernel, { description, node }: SignalDrivenEvent): void {
  const { references, flags, signalDriven: { owner = 0 } = {} } = description;
  if (references === 0 || !(flags & O_ASYNC)) return;
  if (!((operationsOf(description).poll?.(description, kernel.world) ?? 0) & (POLLIN | POLLHUP | POLLERR))) return;
  for (const process of owner < 0 ? groupMembers(node, -owner) : [node.processes.get(owner) ?? []].flat()) {
    sendSignal(kernel, process, { signal: SIGIO, code: SI_KERNEL });
  }
}
