import { isStorageDevice } from '../../disk/device.ts';
import type { Operation } from '../../disk/fates.ts';
import { drawDelay } from '../../disk/faults.ts';
import type { Inode } from '../../disk/inode.ts';
import type { Call } from '../call.ts';

/** Lets the operation complete later on the timeline. Looking at the host's untouched files takes no time. */
export function takeDiskTime(call: Call, inode: Inode | undefined, operation: Operation): void {
  if (!inode?.touched || !isStorageDevice(inode.device)) return;
  call.takeTime(drawDelay(call.process.node.files, inode, operation));
}
