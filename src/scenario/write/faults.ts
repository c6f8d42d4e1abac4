import { ifDefined } from '../defined.ts';
import type { DiskFile, NetworkFile } from '../format/scenario.ts';
import { formatLatency } from '../latency-spec.ts';
import type { DiskFaults, LinkQuality } from '../scenario.ts';

export function writeLinkQuality(quality: LinkQuality): Omit<NetworkFile, 'partitions' | 'loopback'> {
  return {
    latency: ifDefined(quality.latency, formatLatency),
    loss: quality.loss,
    bandwidth: quality.bandwidthBytesPerSecond,
  };
}

export function writeDiskFaults(faults: DiskFaults): Omit<DiskFile, 'model'> {
  return {
    fsync_lies: faults.fsyncLies === 1 || faults.fsyncLies,
    enospc_after_bytes: faults.enospcAfterBytes,
    torn_write_probability: faults.tornWriteProbability,
    latency: ifDefined(faults.latency, formatLatency),
    eio_read: faults.eioRead,
    eio_write: faults.eioWrite,
    eio_fsync: faults.eioFsync,
  };
}
