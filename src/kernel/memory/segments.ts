// System V shared memory.
import { EINVAL, ENOMEM } from '../../base/errno.ts';
import { PAGE_BYTES, roundUpToPage } from '../../base/pages.ts';
import type { BlobId } from '../../disk/storage.ts';
import { SHARED_SEGMENTS_START, SHIM_BASE } from '../../wire/layout.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { createSharedMemory } from '../files/mapping.ts';
import { spacesOf } from '../process/process.ts';
import { MAP_SHARED, PROT_READ, PROT_WRITE } from './flags.ts';
import { findByKey, IPC_PRIVATE, IPC_RMID, IPC_SET, IPC_STAT, type IpcObject, loadMode, reserveStatus } from './ipc.ts';
import { forgetRange } from './mappings.ts';

const SHM_HUGETLB = 0o4000;
const SHM_RDONLY = 0o10000;
const SHMID_DS_BYTES = 112;
const LARGEST_SEGMENT_BYTES = 8 * 2 ** 30;

export interface Segment extends IpcObject {
  removed: boolean;
  sizeBytes: number;
  creatorPid: number;
  blob: BlobId;
  key: string;
}

function attachments(call: Call, segment: Segment): number {
  const mappings = [...spacesOf(call.process.node)].flatMap((space) => space.mappings);
  return mappings.filter((mapping) => mapping.key === segment.key).length;
}

function segmentAt(call: Call, id: number): Segment {
  const segment = call.process.node.segments.get(id);
  return segment && (!segment.removed || attachments(call, segment) > 0) ? segment : fail(EINVAL);
}

export const segmentCalls: Handlers = {
  shmget(call) {
    const ipcKey = call.int(0);
    const sizeBytes = call.long(1);
    const flags = call.int(2);
    const { segments } = call.process.node;
    for (const [id, segment] of segments) {
      if (!segment.removed || attachments(call, segment) > 0) continue;
      call.outside.storage.deleteBlob(segment.blob);
      segments.delete(id);
    }
    const found = findByKey(segments, ipcKey, flags);
    if (found !== undefined) return sizeBytes > segments.get(found)!.sizeBytes ? -EINVAL : found;
    if (sizeBytes <= 0) return -EINVAL;
    if (sizeBytes > LARGEST_SEGMENT_BYTES || flags & SHM_HUGETLB) return -ENOMEM;
    const id = ++call.world.lastDescriptionId;
    const memory = createSharedMemory(call, roundUpToPage(sizeBytes));
    segments.set(id, {
      ...memory,
      ipcKey,
      removed: false,
      mode: flags & 0o777,
      sizeBytes,
      creatorPid: call.process.pid,
    });
    return id;
  },
  shmat(call) {
    const { blob, key, sizeBytes } = segmentAt(call, call.int(0));
    const { space } = call.thread;
    const ends = space.mappings.map((mapping) => mapping.address + mapping.lengthBytes);
    const inArea = ends.filter((end) => end > SHARED_SEGMENTS_START);
    const address = call.long(1) || Math.max(SHARED_SEGMENTS_START, ...inArea);
    const lengthBytes = roundUpToPage(sizeBytes);
    if (address % PAGE_BYTES || address < 0 || address + lengthBytes > SHIM_BASE) return -EINVAL;
    const writable = !(call.int(2) & SHM_RDONLY);
    const protection = PROT_READ | (writable ? PROT_WRITE : 0);
    const file = { hostPath: call.outside.storage.exposeBlob(blob, true), offset: 0, writable };
    call.outside.guests.wireOf(space.id).map({ address, sizeBytes: lengthBytes, protection, flags: MAP_SHARED, file });
    space.mappings.push({ address, lengthBytes, key, offset: 0, writable, blob });
    return address;
  },
  shmdt(call) {
    const { space } = call.thread;
    const { address, lengthBytes } = space.mappings.find((mapping) => mapping.address === call.long(0)) ?? fail(EINVAL);
    forgetRange(call, space, address, lengthBytes);
    call.outside.guests.wireOf(space.id).unmap(address, lengthBytes);
    return 0;
  },
  shmctl(call) {
    const segment = segmentAt(call, call.int(0));
    const command = call.int(1) & 0xff;
    if (command === IPC_RMID) Object.assign(segment, { removed: true, ipcKey: IPC_PRIVATE });
    else if (command === IPC_SET) segment.mode = loadMode(call, call.long(2));
    else if (command !== IPC_STAT) return -EINVAL;
    else {
      const status = reserveStatus(call, call.long(2), SHMID_DS_BYTES, segment);
      status.writeUIntLE(segment.sizeBytes, 48, 6);
      status.writeInt32LE(segment.creatorPid, 80);
      status.writeInt32LE(attachments(call, segment), 88);
    }
    return 0;
  },
};
