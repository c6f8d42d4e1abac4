import type { Target } from '../descriptors/buffers.ts';
import { MSG_TRUNC } from './constants.ts';
import type { Receipt } from './protocol.ts';

/** Stores as much of one datagram as fits, and returns the call's result. */
export function putDatagram(target: Target, bytes: Uint8Array, flags: number, receipt: Receipt | undefined): number {
  const storedBytes = target.put(bytes);
  if (receipt) receipt.truncated = storedBytes < bytes.length;
  return flags & MSG_TRUNC ? bytes.length : storedBytes;
}
