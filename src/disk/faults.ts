// A node's disk faults: those of its spec, and windows on top. The newest layer that sets a fault decides it.
import type { DiskFaults } from '../spec/scenario.ts';
import { drawLatency, type Latency } from '../timeline/latency.ts';
import { MICROSECOND } from '../timeline/time.ts';
import { type Device, freeBytes, isStorageDevice } from './device.ts';
import { drawNext, type Operation } from './fates.ts';
import type { FileSystem } from './file-system.ts';
import type { Inode } from './inode.ts';

const USUAL_LATENCY: Latency = { kind: 'uniform', lowNs: 50n * MICROSECOND, highNs: 150n * MICROSECOND };

export interface FaultLayer {
  /** Absent for the node's own spec. */
  id: string | undefined;
  faults: DiskFaults;
  /** `enospcAfterBytes` counts from here. */
  usedAtStartBytes: number;
  fsyncs: number;
  slowed: boolean;
  hasHit: boolean;
}

export function createLayer(id: string | undefined, faults: DiskFaults, usedAtStartBytes: number): FaultLayer {
  return { id, faults, usedAtStartBytes, fsyncs: 0, slowed: false, hasHit: false };
}

/** Opens the window with this id, or with `undefined` closes it. */
export function setDiskFaults(files: FileSystem, id: string, faults: DiskFaults | undefined): void {
  files.layers = files.layers.filter((layer) => layer.id !== id);
  if (faults) files.layers.push(createLayer(id, faults, usedBytes(files)));
}

export function layerWith(files: FileSystem, fault: keyof DiskFaults): FaultLayer | undefined {
  return files.layers.findLast((layer) => layer.faults[fault] !== undefined);
}

export function countHit(files: FileSystem, layer: FaultLayer): void {
  layer.hasHit = true;
  if (layer.id !== undefined) files.firedIds.add(layer.id);
}

export function drawDelay(files: FileSystem, inode: Inode, operation: Operation): bigint {
  const layer = layerWith(files, 'latency');
  if (layer && !layer.slowed) {
    layer.slowed = true;
    countHit(files, layer);
  }
  return drawLatency(layer?.faults.latency ?? USUAL_LATENCY, () => drawNext(files, inode, operation));
}

/** Whether this operation fails with EIO. */
export function injectError(files: FileSystem, inode: Inode, fault: 'eioRead' | 'eioWrite' | 'eioFsync'): boolean {
  const layer = layerWith(files, fault);
  if (!layer || !isStorageDevice(inode.device) || drawNext(files, inode, fault) >= layer.faults[fault]!) return false;
  if (fault === 'eioWrite' && inode.type === 'file') inode.wasRefused = true;
  countHit(files, layer);
  files.lastErrorNs = files.timeline.nowNs;
  return true;
}

export function fsyncLies(files: FileSystem, inode: Inode): boolean {
  const layer = layerWith(files, 'fsyncLies');
  if (!layer || inode.device.kind !== 'disk') return false;
  const setting = layer.faults.fsyncLies!;
  const lies = setting === 'alternate' ? ++layer.fsyncs % 2 === 0 : drawNext(files, inode, 'lie') < setting;
  if (lies) countHit(files, layer);
  return lies;
}

function usedBytes(files: FileSystem): number {
  return files.root.device.usedBytes + files.volumeDevice.usedBytes;
}

function quotaLeft(files: FileSystem, { faults, usedAtStartBytes }: FaultLayer): number {
  return Math.max(0, (faults.enospcAfterBytes ?? Infinity) + usedAtStartBytes - usedBytes(files));
}

export function spaceLeft(files: FileSystem, device: Device): number {
  let leftBytes = freeBytes(device);
  if (isStorageDevice(device)) {
    for (const layer of files.layers) leftBytes = Math.min(leftBytes, quotaLeft(files, layer));
  }
  return leftBytes;
}

/** A write did not fit. That counts as a fault if a layer is the reason. */
export function reportFull(files: FileSystem, device: Device): void {
  const leftBytes = spaceLeft(files, device);
  const layer = files.layers.find((layer) => quotaLeft(files, layer) === leftBytes);
  if (!layer || !isStorageDevice(device)) return;
  countHit(files, layer);
  files.lastErrorNs = files.timeline.nowNs;
}
