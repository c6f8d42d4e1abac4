// What System V's shared memory and semaphores have in common.
import { EEXIST, ENOENT } from '../../base/errno.ts';
import { type Call, fail } from '../call.ts';

export const IPC_PRIVATE = 0;
export const IPC_RMID = 0;
export const IPC_SET = 1;
export const IPC_STAT = 2;
const IPC_CREAT = 0o1000;
const IPC_EXCL = 0o2000;
const MODE_OFFSET = 20;

export interface IpcObject {
  /** IPC_PRIVATE if nobody is to find it. */
  ipcKey: number;
  mode: number;
}

/** The id of the object that the key names, or undefined if one is to be created. */
export function findByKey(objects: Map<number, IpcObject>, ipcKey: number, flags: number): number | undefined {
  if (ipcKey === IPC_PRIVATE) return undefined;
  const [id] = [...objects].find(([, object]) => object.ipcKey === ipcKey) ?? [];
  if (id === undefined) return flags & IPC_CREAT ? undefined : fail(ENOENT);
  return flags & IPC_CREAT && flags & IPC_EXCL ? fail(EEXIST) : id;
}

export function loadMode(call: Call, address: number): number {
  return call.load(address + MODE_OFFSET, 2).readUInt16LE() & 0o777;
}

/** Fills in the `struct ipc_perm` with which every status begins. */
export function reserveStatus(call: Call, address: number, sizeBytes: number, { ipcKey, mode }: IpcObject): Buffer {
  const status = call.reserve(address, sizeBytes);
  const { uid, gid } = call.process.settings.ids.effective;
  [ipcKey, uid, gid, uid, gid, mode].forEach((value, at) => status.writeInt32LE(value, at * 4));
  return status;
}
