import { ENOSPC } from '../../base/errno.ts';
import { type Fate, fate } from '../../timeline/fate.ts';
import type { World } from '../../world.ts';
import type { Call } from '../call.ts';
import type { Target } from '../descriptors/buffers.ts';
import { describeBase, type Description, type DescriptionBase, type Operations } from '../descriptors/description.ts';
import { readSeedCell } from '../exec/seeded-random.ts';

/** Minor numbers, all under major 1. */
export const DEVICE_MINORS = { null: 3, zero: 5, full: 7, random: 8, urandom: 9 };
export type DeviceName = keyof typeof DEVICE_MINORS;

export interface Device extends DescriptionBase {
  kind: 'device';
  name: DeviceName | 'seed';
}

const CHARACTER_DEVICE_MODE = 0o020666;
const CHUNK_BYTES = 64 * 1024;

export function deviceNumber(major: number, minor: number): number {
  return (major << 8) | minor;
}

export function openDevice(world: World, name: Device['name'], flags: number): Description {
  return { ...describeBase(world, flags), kind: 'device', name };
}

export function isZeroDevice(description: Description): boolean {
  return description.kind === 'device' && description.name === 'zero';
}

function randomFate({ world, process }: Call): Fate {
  const { node, pid, settings } = process;
  return fate(world.timeline.seed, `random-device:${node.index}:${node.boots}:${pid}:${settings.randomReads++}`);
}

/** Fills the target with draws, or without a fate with zeros. */
function fill(target: Target, draw?: Fate): number {
  const sizeBytes = target.remaining;
  const words = new Uint32Array(Math.ceil(Math.min(sizeBytes, CHUNK_BYTES) / 4));
  while (target.remaining > 0) {
    if (draw) for (let index = 0; index < words.length; index++) words[index] = draw() * 2 ** 32;
    target.put(new Uint8Array(words.buffer));
  }
  return sizeBytes;
}

export const deviceOperations: Operations<Device> = {
  mode: CHARACTER_DEVICE_MODE,
  link: ({ name }) => `/dev/${name}`,
  read({ name }, call, target) {
    if (name === 'null') return 0;
    if (name === 'seed') return readSeedCell(call, target);
    return fill(target, name === 'random' || name === 'urandom' ? randomFate(call) : undefined);
  },
  write: ({ name }, _call, payload) => (name === 'full' ? -ENOSPC : payload.remaining),
};
