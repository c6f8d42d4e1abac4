import { ENOEXEC } from '../../base/errno.ts';
import { PAGE_BYTES, roundUpToPage } from '../../base/pages.ts';
import type { Wire } from '../../wire/wire.ts';
import { fail } from '../call.ts';
import type { Executable } from '../files/mapping.ts';
import { readLong } from '../integers.ts';
import { MAP_ANONYMOUS, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE } from '../memory/flags.ts';

/** The magic number, 64-bit class and little-endian order. */
const IDENTITY = '\x7fELF\x02\x01';
const ET_EXEC = 2;
const ET_DYN = 3;
const EM_X86_64 = 62;
const PT_LOAD = 1;
const PT_INTERP = 3;
export const PROGRAM_HEADER_BYTES = 56;

interface Segment {
  type: number;
  protection: number;
  offset: number;
  address: number;
  fileBytes: number;
  memoryBytes: number;
}

export interface Elf {
  file: Executable;
  relocatable: boolean;
  entry: number;
  headersAddress: number;
  headerCount: number;
  segments: Segment[];
  interpreter: string | undefined;
}

function parseSegment(header: Buffer): Segment {
  const flags = header.readUInt32LE(4);
  return {
    type: header.readUInt32LE(0),
    protection: (flags & 4 ? PROT_READ : 0) | (flags & 2 ? PROT_WRITE : 0) | (flags & 1 ? PROT_EXEC : 0),
    offset: readLong(header, 8),
    address: readLong(header, 16),
    fileBytes: readLong(header, 32),
    memoryBytes: readLong(header, 40),
  };
}

function isMappable({ offset, address, fileBytes, memoryBytes }: Segment): boolean {
  const inRange =
    Math.min(offset, address, fileBytes) >= 0 && fileBytes <= memoryBytes && address + memoryBytes < 2 ** 38;
  return inRange && (address - offset) % PAGE_BYTES === 0;
}

export function parseElf(file: Executable): Elf {
  const header = file.read(0, 64);
  if (header.length < 64 || header.toString('latin1', 0, IDENTITY.length) !== IDENTITY) fail(ENOEXEC);
  const type = header.readUInt16LE(16);
  const headersOffset = readLong(header, 32);
  const headerCount = header.readUInt16LE(56);
  if ((type !== ET_EXEC && type !== ET_DYN) || header.readUInt16LE(18) !== EM_X86_64 || headersOffset < 0) {
    fail(ENOEXEC);
  }
  const table = file.read(headersOffset, headerCount * PROGRAM_HEADER_BYTES);
  if (table.length < headerCount * PROGRAM_HEADER_BYTES) fail(ENOEXEC);
  const all = Array.from({ length: headerCount }, (_, at) => parseSegment(table.subarray(at * PROGRAM_HEADER_BYTES)));
  const segments = all.filter((segment) => segment.type === PT_LOAD);
  if (segments.length === 0 || !segments.every(isMappable)) fail(ENOEXEC);

  const holder = segments.findLast((segment) => segment.offset <= headersOffset) ?? segments[0]!;
  const named = all.find((segment) => segment.type === PT_INTERP);
  return {
    file,
    relocatable: type === ET_DYN,
    entry: readLong(header, 24),
    headersAddress: holder.address + headersOffset - holder.offset,
    headerCount,
    segments,
    interpreter: named && file.read(named.offset, PAGE_BYTES).toString('latin1').split('\0')[0],
  };
}

/** Returns what was added to the file's addresses. */
export function mapElf(wire: Wire, elf: Elf, baseIfRelocatable: number): number {
  const base = elf.relocatable ? baseIfRelocatable : 0;
  for (const { protection, offset, address, fileBytes, memoryBytes } of elf.segments) {
    const skippedBytes = address % PAGE_BYTES;
    const start = base + address - skippedBytes;
    const dataEnd = base + address + fileBytes;
    const fileEnd = fileBytes > 0 ? roundUpToPage(dataEnd) : start;
    const end = roundUpToPage(base + address + memoryBytes);
    if (fileEnd > start) {
      const file = { hostPath: elf.file.hostPath, offset: offset - skippedBytes, writable: false };
      wire.map({ address: start, sizeBytes: fileEnd - start, protection, flags: MAP_PRIVATE, file });
      if (memoryBytes > fileBytes && protection & PROT_WRITE) wire.reserve(dataEnd, fileEnd - dataEnd);
    }
    if (end > fileEnd) {
      wire.map({ address: fileEnd, sizeBytes: end - fileEnd, protection, flags: MAP_PRIVATE | MAP_ANONYMOUS });
    }
  }
  return base;
}
