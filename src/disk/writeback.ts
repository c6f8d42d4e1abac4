// Linux writes back what has been dirty for 30 seconds, and looks for such data every 5.
import { after, earlier, later, NEVER, SECOND } from '../timeline/time.ts';
import { addEvent } from '../timeline/timeline.ts';
import type { Device } from './device.ts';
import { commitWhile } from './journal.ts';
import { changedPages } from './saved-pages.ts';
import type { Storage } from './storage.ts';
import { writeBackFile } from './unsynced.ts';

export const DIRTY_EXPIRY_NS = 30n * SECOND;
const WRITEBACK_INTERVAL_NS = 5n * SECOND;

export function scheduleWriteback(device: Device, delayNs = DIRTY_EXPIRY_NS): void {
  if (device.writebackScheduled) return;
  device.writebackScheduled = true;
  addEvent(device.timeline, after(device.timeline.nowNs, delayNs), { owner: 'writeback', device });
}

export function writeBack(storage: Storage, device: Device): void {
  const { nowNs } = device.timeline;
  const expiredNs = nowNs - DIRTY_EXPIRY_NS;
  commitWhile(storage, device, (entry) => entry.atNs <= expiredNs);
  let oldestNs = device.journal.entries[0]?.atNs ?? NEVER;
  for (const [file, unsynced] of [...device.unsynced]) {
    if (unsynced.sinceNs > expiredNs) {
      oldestNs = earlier(oldestNs, unsynced.sinceNs);
      continue;
    }
    // A mapping that is being stored to gets another visit. An idle one must not keep the world alive.
    if (file.mappings && changedPages(storage, unsynced.saved, file, unsynced.floorBytes).length > 0) {
      oldestNs = earlier(oldestNs, nowNs);
    }
    writeBackFile(storage, file);
  }
  device.writebackScheduled = false;
  if (oldestNs < NEVER) scheduleWriteback(device, later(oldestNs - expiredNs, WRITEBACK_INTERVAL_NS));
}
