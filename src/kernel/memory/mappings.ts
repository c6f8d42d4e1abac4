// Mappings of files, and the record of shared ones. The shim has already chosen the address.
import { present } from '../../base/assert.ts';
import { EINVAL, ENOMEM } from '../../base/errno.ts';
import type { BlobId } from '../../disk/storage.ts';
import type { Kernel } from '../../world.ts';
import type { Handlers } from '../call.ts';
import type { Description } from '../descriptors/description.ts';
import { descriptionAt, release, retain } from '../descriptors/table.ts';
import { createSharedMemory, expectStores, mappingSource } from '../files/mapping.ts';
import { isZeroDevice } from '../machine/devices.ts';
import { firstThread, type Process, type Space } from '../process/process.ts';
import { MAP_ANONYMOUS, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_WRITE } from './flags.ts';

const LARGEST_SHARED_BYTES = 2 ** 40;

export interface Mapping {
  address: number;
  lengthBytes: number;
  /** Names the shared object, whatever its address in each process. */
  key: string;
  offset: number;
  writable: boolean;
  /** Holds its bytes. A fork of the world maps its own copy in the same place. */
  blob: BlobId;
  description?: Description;
  /** For anonymous memory, which lasts as long as some mapping of it. */
  anonymous?: { references: number };
}

function overlap(mapping: Mapping, start: number, end: number): Mapping | undefined {
  const address = Math.max(mapping.address, start);
  const lengthBytes = Math.min(mapping.address + mapping.lengthBytes, end) - address;
  return lengthBytes > 0
    ? { ...mapping, address, lengthBytes, offset: mapping.offset + address - mapping.address }
    : undefined;
}

export function sharedAt(space: Space, address: number, lengthBytes: number): Mapping[] {
  return space.mappings.flatMap((mapping) => overlap(mapping, address, address + lengthBytes) ?? []);
}

/** The parts of files that are mapped, shared, in this range. */
export function mappingsIn(process: Process, address: number, lengthBytes: number) {
  const mappings = sharedAt(firstThread(process)!.space, address, lengthBytes);
  return mappings.flatMap(({ description, ...range }) => (description ? { ...range, description } : []));
}

export function copyMappings(mappings: Mapping[]): Mapping[] {
  for (const { description, anonymous } of mappings) {
    if (description) retain(description);
    if (anonymous) anonymous.references++;
  }
  return [...mappings];
}

function replaceMappings(kernel: Kernel, space: Space, mappings: Mapping[], powerCut = false): void {
  const before = space.mappings;
  space.mappings = copyMappings(mappings);
  for (const { description, anonymous, blob } of before) {
    if (description) release(kernel, description, powerCut);
    if (anonymous && --anonymous.references === 0) kernel.outside.storage.deleteBlob(blob);
  }
}

export function dropMappings(kernel: Kernel, space: Space, powerCut: boolean): void {
  replaceMappings(kernel, space, [], powerCut);
}

function outside(space: Space, address: number, lengthBytes: number): Mapping[] {
  return [...sharedAt(space, 0, address), ...sharedAt(space, address + lengthBytes, Infinity)];
}

export function forgetRange(kernel: Kernel, space: Space, address: number, lengthBytes: number): void {
  replaceMappings(kernel, space, outside(space, address, lengthBytes));
}

export const mappingCalls: Handlers = {
  mmap(call) {
    const { space } = call.thread;
    const address = call.long(0);
    const sizeBytes = call.long(1);
    const protection = call.int(2);
    const asked = call.int(3);
    if (!(asked & (MAP_SHARED | MAP_PRIVATE)) || call.long(5) < 0) return -EINVAL;
    const shared = (asked & MAP_SHARED) !== 0;
    const flags = (shared ? MAP_SHARED : MAP_PRIVATE) | (asked & MAP_NORESERVE);
    const wire = call.outside.guests.wireOf(space.id);
    const description = asked & MAP_ANONYMOUS ? undefined : descriptionAt(call, call.int(4));
    const range = { address, lengthBytes: sizeBytes };

    if (!description || isZeroDevice(description)) {
      if (!shared) {
        wire.map({ address, sizeBytes, protection, flags: flags | MAP_ANONYMOUS });
        return 0;
      }
      if (sizeBytes > LARGEST_SHARED_BYTES) return -ENOMEM;
      const { blob, key } = createSharedMemory(call, sizeBytes);
      const file = { hostPath: call.outside.storage.exposeBlob(blob, true), offset: 0, writable: true };
      wire.map({ address, sizeBytes, protection, flags, file });
      space.mappings.push({ ...range, key, offset: 0, writable: true, blob, anonymous: { references: 1 } });
      return 0;
    }

    // Every program maps two of the machine's own files as it starts. Copying them spares the host a backing file.
    const text = !shared && description.kind === 'file' && description.inode.type === 'file' && description.inode.text;
    if (text) {
      wire.map({ address, sizeBytes, protection: protection | PROT_WRITE, flags: flags | MAP_ANONYMOUS });
      wire.store(address, text.subarray(call.long(5), call.long(5) + sizeBytes));
      return 0;
    }

    const source = mappingSource(call, description, { shared, writable: (protection & PROT_WRITE) !== 0 });
    if (typeof source === 'number') return source;
    const offset = call.long(5);
    wire.map({ address, sizeBytes, protection, flags, file: { ...source, offset } });
    const { key, writable, blob } = source;
    if (shared) {
      space.mappings.push(
        ...copyMappings([{ ...range, key, writable, offset, blob: present(blob, 'a blob'), description }]),
      );
    }
    return 0;
  },
  /** The shim has made the range writable. */
  mprotect(call) {
    for (const { description } of mappingsIn(call.process, call.long(0), call.long(1))) {
      expectStores(call.outside.storage, description);
    }
    return 0;
  },
  munmap(call) {
    forgetRange(call, call.thread.space, call.long(0), call.long(1));
    return 0;
  },
  /** The shim has moved it, and passes the new address as the fourth argument. */
  mremap(call) {
    const { space } = call.thread;
    const moved = sharedAt(space, call.long(0), 1).map((old) => ({
      ...old,
      address: call.long(3),
      lengthBytes: call.long(2),
    }));
    replaceMappings(call, space, [...outside(space, call.long(0), call.long(1)), ...moved]);
    return 0;
  },
};
