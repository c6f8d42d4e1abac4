// Settings that hold either for a whole run or, in an event, for a window.
import { defined } from '../defined.ts';
import type { DiskFile, NetworkFile } from '../format/scenario.ts';
import { parseLatency } from '../latency-spec.ts';
import type { DiskFaults, LinkQuality } from '../scenario.ts';
import { parseBandwidth, parseBytes, parseFsyncLies, parseProbability } from '../values.ts';
import type { Field } from './field.ts';

export function readLinkQuality(field: Field<Omit<NetworkFile, 'partitions' | 'loopback'>>): LinkQuality {
  return defined({
    latency: field.get('latency')?.read(parseLatency),
    loss: field.get('loss')?.read(parseProbability),
    bandwidthBytesPerSecond: field.get('bandwidth')?.read(parseBandwidth),
  });
}

export function readDiskFaults(field: Field<Omit<DiskFile, 'model'>>): DiskFaults {
  return defined({
    fsyncLies: field.get('fsync_lies')?.read(parseFsyncLies),
    enospcAfterBytes: field.get('enospc_after_bytes')?.read(parseBytes),
    tornWriteProbability: field.get('torn_write_probability')?.read(parseProbability),
    latency: field.get('latency')?.read(parseLatency),
    eioRead: field.get('eio_read')?.read(parseProbability),
    eioWrite: field.get('eio_write')?.read(parseProbability),
    eioFsync: field.get('eio_fsync')?.read(parseProbability),
  });
}
