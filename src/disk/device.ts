import type { DiskModel } from '../spec/scenario.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { RegularFile } from './inode.ts';
import type { Journal } from './journal.ts';
import type { Unsynced } from './unsynced.ts';

/** What one device holds at most, so that a guest cannot fill the host's disk. */
export const CAPACITY_BYTES = 16 * 2 ** 30;
/** Likewise for the broker's memory. */
export const MOST_NAMES = 2 ** 20;

/**
 * Only a `disk` has state that is not yet durable. A `volume` is a file server that no node's power cut reaches,
 * `memory` is a tmpfs, and `machine` holds the read-only files that describe the simulated machine.
 */
export type DeviceKind = 'disk' | 'volume' | 'memory' | 'machine';

export interface Device {
  kind: DeviceKind;
  model: DiskModel;
  timeline: Timeline;
  /** Growth since time zero. Deleting the host's files can make it negative. */
  usedBytes: number;
  /** The size of the host files that were changed or deleted, whose space on the host is not freed by that. */
  inheritedBytes: number;
  /** Names that guests have made or looked up. */
  names: number;
  unsynced: Map<RegularFile, Unsynced>;
  journal: Journal;
  writebackScheduled: boolean;
}

export function createDevice(kind: DeviceKind, timeline: Timeline, model: DiskModel = 'posix'): Device {
  const journal = { entries: [], lastSequence: 0, committedSequence: 0, heldBytes: 0 };
  return {
    kind,
    model,
    timeline,
    usedBytes: 0,
    inheritedBytes: 0,
    names: 0,
    unsynced: new Map(),
    journal,
    writebackScheduled: false,
  };
}

export function freeBytes(device: Device): number {
  return Math.max(0, CAPACITY_BYTES - Math.max(0, device.usedBytes + device.inheritedBytes));
}

/** Whether the device is slow and can fail, as opposed to living in memory. */
export function isStorageDevice(device: Device): boolean {
  return device.kind === 'disk' || device.kind === 'volume';
}
