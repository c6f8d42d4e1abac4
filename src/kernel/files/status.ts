// What `stat` and `statx` show, and their x86-64 layouts.
import { allocatedBytes } from '../../disk/bytes.ts';
import type { DeviceKind } from '../../disk/device.ts';
import { HOST_TIME_NS, type Inode } from '../../disk/inode.ts';
import { PAGE_BYTES, pagesIn } from '../../disk/saved-pages.ts';
import { SECOND } from '../../timeline/time.ts';
import type { Description } from '../descriptors/description.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { DEVICE_MINORS, deviceNumber } from '../machine/devices.ts';
import { GUEST_GID, GUEST_UID } from '../machine/identity.ts';
import { TYPE_BITS } from './constants.ts';
import { isOwned } from './permission.ts';

export const STAT_BYTES = 144;
export const STATX_BYTES = 256;
const STATX_BASIC_STATS_AND_BTIME = 0xfff;
const BLOCKS_PER_PAGE = PAGE_BYTES / 512;

export const DEVICE_NUMBERS: Record<DeviceKind, number> = { disk: 0x801, volume: 0x30, memory: 0x1a, machine: 0x16 };
const ANONYMOUS_DEVICE = 0xe;

export interface Status {
  device: number;
  number: number;
  mode: number;
  links: number;
  owned: boolean;
  rdev: number;
  sizeBytes: number;
  pages: number;
  times: Pick<Inode, 'accessedNs' | 'modifiedNs' | 'changedNs' | 'bornNs'>;
}

export function statusOfInode(inode: Inode): Status {
  const otherBytes = inode.type === 'directory' ? PAGE_BYTES : 0;
  return {
    device: DEVICE_NUMBERS[inode.device.kind],
    number: inode.number,
    mode: TYPE_BITS[inode.type] | inode.mode,
    // A directory shows 1, as on btrfs. Counting its subdirectories would mean listing the host's.
    links: inode.links,
    owned: isOwned(inode),
    rdev: inode.type === 'device' ? inode.deviceNumber! : 0,
    sizeBytes: inode.type === 'file' ? inode.sizeBytes : inode.type === 'symlink' ? inode.target.length : otherBytes,
    pages: pagesIn(inode.type === 'file' ? allocatedBytes(inode) : otherBytes),
    times: inode,
  };
}

export function statusOfDescription(description: Description): Status {
  return {
    device: ANONYMOUS_DEVICE,
    number: description.id,
    mode: operationsOf(description).mode,
    links: 1,
    owned: true,
    rdev: description.kind === 'device' ? deviceNumber(1, DEVICE_MINORS[description.name]) : 0,
    sizeBytes: 0,
    pages: 0,
    times: { accessedNs: HOST_TIME_NS, modifiedNs: HOST_TIME_NS, changedNs: HOST_TIME_NS, bornNs: HOST_TIME_NS },
  };
}

export function writeLong(bytes: Buffer, offset: number, value: number): void {
  bytes.writeUInt32LE(value >>> 0, offset);
  bytes.writeInt32LE(Math.floor(value / 2 ** 32), offset + 4);
}

const HOST_SECONDS = Number(HOST_TIME_NS / SECOND);

function writeTime(bytes: Buffer, offset: number, timeNs: bigint): void {
  // Nearly every stat is of a module, and bigint arithmetic would be most of its cost.
  if (timeNs === HOST_TIME_NS) return writeLong(bytes, offset, HOST_SECONDS);
  const fractionNs = ((timeNs % SECOND) + SECOND) % SECOND;
  bytes.writeBigInt64LE((timeNs - fractionNs) / SECOND, offset);
  bytes.writeUInt32LE(Number(fractionNs), offset + 8);
}

function writeOwner(bytes: Buffer, offset: number, { owned }: Status): void {
  bytes.writeUInt32LE(owned ? GUEST_UID : 0, offset);
  bytes.writeUInt32LE(owned ? GUEST_GID : 0, offset + 4);
}

export function writeStat(bytes: Buffer, status: Status): void {
  writeLong(bytes, 0, status.device);
  writeLong(bytes, 8, status.number);
  writeLong(bytes, 16, status.links);
  bytes.writeUInt32LE(status.mode, 24);
  writeOwner(bytes, 28, status);
  writeLong(bytes, 40, status.rdev);
  writeLong(bytes, 48, status.sizeBytes);
  writeLong(bytes, 56, PAGE_BYTES);
  writeLong(bytes, 64, status.pages * BLOCKS_PER_PAGE);
  writeTime(bytes, 72, status.times.accessedNs);
  writeTime(bytes, 88, status.times.modifiedNs);
  writeTime(bytes, 104, status.times.changedNs);
}

function writeMajorMinor(bytes: Buffer, offset: number, device: number): void {
  bytes.writeUInt32LE(device >> 8, offset);
  bytes.writeUInt32LE(device & 0xff, offset + 4);
}

export function writeStatx(bytes: Buffer, status: Status): void {
  bytes.writeUInt32LE(STATX_BASIC_STATS_AND_BTIME, 0);
  bytes.writeUInt32LE(PAGE_BYTES, 4);
  bytes.writeUInt32LE(status.links, 16);
  writeOwner(bytes, 20, status);
  bytes.writeUInt16LE(status.mode, 28);
  writeLong(bytes, 32, status.number);
  writeLong(bytes, 40, status.sizeBytes);
  writeLong(bytes, 48, status.pages * BLOCKS_PER_PAGE);
  writeTime(bytes, 64, status.times.accessedNs);
  writeTime(bytes, 80, status.times.bornNs);
  writeTime(bytes, 96, status.times.changedNs);
  writeTime(bytes, 112, status.times.modifiedNs);
  writeMajorMinor(bytes, 128, status.rdev);
  writeMajorMinor(bytes, 136, status.device);
}
