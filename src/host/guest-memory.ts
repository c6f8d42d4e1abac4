// What the host knows of a guest's memory. The guest changes protections and private mappings without the broker.
import { readFileSync } from 'node:fs';
import { PAGE_BYTES } from '../base/pages.ts';
import { GuestProcess } from './guest-process.ts';

export interface Region {
  address: number;
  sizeBytes: number;
  protection: number;
  isShared: boolean;
  path: string;
}

const FILE_REGION = /^(\w+)-(\w+) (\S+) [^/\n]*(\/.*)$/gm;

/** Its mappings of files. */
export function regionsOf({ hostPid }: GuestProcess): Region[] {
  const maps = readFileSync(`/proc/${hostPid}/maps`, 'latin1');
  return Array.from(maps.matchAll(FILE_REGION), ([, start = '', end = '', modes = '', path = '']) => ({
    address: parseInt(start, 16),
    sizeBytes: parseInt(end, 16) - parseInt(start, 16),
    protection: [...'rwx'].reduce((bits, mode, bit) => bits | (Number(modes.includes(mode)) << bit), 0),
    isShared: modes.endsWith('s'),
    path,
  }));
}

/** Pages that it shares with its forks count in full. */
export function writtenBytesOf({ hostPid }: GuestProcess): number {
  const [, resident = 0, ofFiles = 0] = readFileSync(`/proc/${hostPid}/statm`, 'latin1').split(' ').map(Number);
  return (resident - ofFiles) * PAGE_BYTES;
}
