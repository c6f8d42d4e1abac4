// What can be wrong with a network or a disk, for a whole run or, in an event, for a window.
import { type Keys, optionalKey } from './keys.ts';
import { LATENCY, LINKS, oneOf, probability, scalar, textSchema, truth, wideSchema } from './notations.ts';
import { DISK_MODELS, type DiskFaults, type DiskSpec, type LinkQuality, type NetworkSpec } from './scenario.ts';
import { formatSubnet, parseSubnet } from './subnet.ts';
import { parseBandwidth, parseBytes, parseFsyncLies } from './values.ts';

export const LINK_QUALITY_KEYS: Keys<LinkQuality> = {
  latency: optionalKey('latency', LATENCY),
  loss: optionalKey('loss', probability('The chance that a packet is lost')),
  bandwidthBytesPerSecond: optionalKey('bandwidth', scalar(wideSchema('Bytes per second'), parseBandwidth)),
};

export const NETWORK_KEYS: Keys<Partial<NetworkSpec>> = {
  ...LINK_QUALITY_KEYS,
  partition: optionalKey('partitions', LINKS),
  loopback: optionalKey('loopback', truth("Network faults also hit a node's traffic to itself")),
  subnet: optionalKey(
    'subnet',
    scalar(textSchema(`Where nodes' addresses come from, such as "172.18.0.0/16"`), parseSubnet, formatSubnet),
  ),
};

const LYING = scalar(
  { type: ['boolean', 'number', 'string'], description: 'true, a probability, or "alternate"' },
  parseFsyncLies,
  (lying) => lying === 1 || lying,
);

export const DISK_FAULT_KEYS: Keys<DiskFaults> = {
  fsyncLies: optionalKey('fsync_lies', LYING),
  enospcAfterBytes: optionalKey(
    'enospc_after_bytes',
    scalar(wideSchema('The bytes that fit before the disk is full'), parseBytes),
  ),
  tornWriteProbability: optionalKey(
    'torn_write_probability',
    probability('The chance that a power cut tears an unsynced write'),
  ),
  latency: optionalKey('latency', LATENCY),
  eioRead: optionalKey('eio_read', probability('The chance that a read fails with EIO')),
  eioWrite: optionalKey('eio_write', probability('The chance that a write fails with EIO')),
  eioFsync: optionalKey('eio_fsync', probability('The chance that an fsync fails with EIO')),
};

export const DISK_KEYS: Keys<Partial<DiskSpec>> = {
  model: optionalKey('model', oneOf('disk model', DISK_MODELS)),
  ...DISK_FAULT_KEYS,
};
