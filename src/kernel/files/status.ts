// What `stat` and `statx` show, and their x86-64 layouts.
import { PAGE_BYTES, pagesIn } from '../../base/pages.ts';
import { allocatedBytes } from '../../disk/bytes.ts';
import type { DeviceKind } from '../../disk/device.ts';
import { HOST_TIME_NS, type Inode } from '../../disk/inode.ts';
import type { Owner } from '../../disk/storage.ts';
import { SECOND } from '../../timeline/time.ts';
import type { Description } from '../descriptors/description.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { DEVICE_MINORS, deviceNumber } from '../machine/devices.ts';
import type { Viewer } from '../machine/tree.ts';
import { TYPE_BITS } from './constants.ts';
import { ownerOf } from './permission.ts';

const STAT_BYTES = 144;
const STATX_BYTES = 256;
const STATX_BASIC_STATS_AND_BTIME = 0xfff;
const BLOCKS_PER_PAGE = PAGE_BYTES / 512;

const DEVICE_NUMBERS: Record<DeviceKind, number> = { disk: 0x801, volume: 0x30, memory: 0x1a, machine: 0x16 };
const ANONYMOUS_DEVICE = 0xe;

export interface Status {
  device: number;
  number: number;
  mode: number;
  links: number;
  owner: Owner;
  rdev: number;
  sizeBytes: number;
  pages: number;
  times: Pick<Inode, 'accessedNs' | 'modifiedNs' | 'changedNs' | 'bornNs'>;
}

export function statusOfInode(viewer: Viewer, inode: Inode): Status {
  const otherBytes = inode.type === 'directory' ? PAGE_BYTES : 0;
  return {
    device: DEVICE_NUMBERS[inode.device.kind],
    number: inode.number,
    mode: TYPE_BITS[inode.type] | inode.mode,
    // A directory shows 1, as on btrfs. Counting its subdirectories would mean listing the host's.
    links: inode.links,
    owner: ownerOf(viewer, inode),
    rdev: inode.type === 'device' ? inode.deviceNumber! : 0,
    sizeBytes: inode.type === 'file' ? inode.sizeBytes : inode.type === 'symlink' ? inode.target.length : otherBytes,
    pages: pagesIn(inode.type === 'file' ? allocatedBytes(inode) : otherBytes),
    times: inode,
  };
}

export function statusOfDescription({ process }: Viewer, description: Description): Status {
  return {
    device: ANONYMOUS_DEVICE,
    number: description.id,
    mode: operationsOf(description).mode,
    links: 1,
    owner: process.settings.ids.effective,
    rdev:
      description.kind === 'device' && description.name !== 'seed'
        ? deviceNumber(1, DEVICE_MINORS[description.name])
        : 0,
    sizeBytes: 0,
    pages: 0,
    times: { accessedNs: HOST_TIME_NS, modifiedNs: HOST_TIME_NS, changedNs: HOST_TIME_NS, bornNs: HOST_TIME_NS },
  };
}

// Module loading is mostly stats, so the structures are filled in place, in 32-bit words, with no allocation.
const statWords = new Uint32Array(STAT_BYTES / 4);
const statxWords = new Uint32Array(STATX_BYTES / 4);
const statBytes = new Uint8Array(statWords.buffer);
const statxBytes = new Uint8Array(statxWords.buffer);

function putLong(words: Uint32Array, index: number, value: number): void {
  words[index] = value;
  words[index + 1] = Math.floor(value / 2 ** 32);
}

/** A host file's four dates are one, and dividing is slow, so the latest is kept. */
const lastTime = { timeNs: 0n, seconds: 0, fractionNs: 0 };

function putTime(words: Uint32Array, index: number, timeNs: bigint): void {
  if (timeNs !== lastTime.timeNs) {
    const fractionNs = ((timeNs % SECOND) + SECOND) % SECOND;
    lastTime.timeNs = timeNs;
    lastTime.seconds = Number((timeNs - fractionNs) / SECOND);
    lastTime.fractionNs = Number(fractionNs);
  }
  putLong(words, index, lastTime.seconds);
  words[index + 2] = lastTime.fractionNs;
}

/** Valid until the next call. */
export function encodeStat(status: Status): Uint8Array {
  const words = statWords;
  words[0] = status.device;
  putLong(words, 2, status.number);
  words[4] = status.links;
  words[6] = status.mode;
  words[7] = status.owner.uid;
  words[8] = status.owner.gid;
  words[10] = status.rdev;
  putLong(words, 12, status.sizeBytes);
  words[14] = PAGE_BYTES;
  putLong(words, 16, status.pages * BLOCKS_PER_PAGE);
  putTime(words, 18, status.times.accessedNs);
  putTime(words, 22, status.times.modifiedNs);
  putTime(words, 26, status.times.changedNs);
  return statBytes;
}

/** Valid until the next call. */
export function encodeStatx(status: Status): Uint8Array {
  const words = statxWords;
  words[0] = STATX_BASIC_STATS_AND_BTIME;
  words[1] = PAGE_BYTES;
  words[4] = status.links;
  words[5] = status.owner.uid;
  words[6] = status.owner.gid;
  words[7] = status.mode;
  putLong(words, 8, status.number);
  putLong(words, 10, status.sizeBytes);
  putLong(words, 12, status.pages * BLOCKS_PER_PAGE);
  putTime(words, 16, status.times.accessedNs);
  putTime(words, 20, status.times.bornNs);
  putTime(words, 24, status.times.changedNs);
  putTime(words, 28, status.times.modifiedNs);
  words[32] = status.rdev >> 8;
  words[33] = status.rdev & 0xff;
  words[34] = status.device >> 8;
  words[35] = status.device & 0xff;
  return statxBytes;
}
