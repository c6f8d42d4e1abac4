import type { Device } from './device.ts';
import type { Storage } from './storage.ts';
import { writeBack } from './writeback.ts';

export interface DiskEvent {
  owner: 'disk';
  type: 'writeback';
  device: Device;
}

declare module '../timeline/timeline.ts' {
  interface EventsByOwner {
    disk: DiskEvent;
  }
}

export function runDiskEvent(event: DiskEvent, storage: Storage): void {
  writeBack(storage, event.device);
}
