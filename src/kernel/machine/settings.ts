import { basename } from 'node:path';
import type { User } from '../../spec/scenario.ts';
import { STACK_SIZE_BYTES } from '../../wire/layout.ts';
import { type Ids, idsAfterExec, idsOf } from './ids.ts';

export const UNLIMITED = 2n ** 64n - 1n;
export const LONGEST_NAME_BYTES = 15;

export interface Limit {
  readonly soft: bigint;
  readonly hard: bigint;
}

/** By resource number, with the words that /proc/PID/limits uses. */
export const RESOURCES: readonly (Limit & { name: string; unit: string })[] = [
  { name: 'cpu time', unit: 'seconds', soft: UNLIMITED, hard: UNLIMITED },
  { name: 'file size', unit: 'bytes', soft: UNLIMITED, hard: UNLIMITED },
  { name: 'data size', unit: 'bytes', soft: UNLIMITED, hard: UNLIMITED },
  { name: 'stack size', unit: 'bytes', soft: BigInt(STACK_SIZE_BYTES), hard: UNLIMITED },
  { name: 'core file size', unit: 'bytes', soft: 0n, hard: UNLIMITED },
  { name: 'resident set', unit: 'bytes', soft: UNLIMITED, hard: UNLIMITED },
  { name: 'processes', unit: 'processes', soft: 32768n, hard: 32768n },
  { name: 'open files', unit: 'files', soft: 65536n, hard: 65536n },
  { name: 'locked memory', unit: 'bytes', soft: 8388608n, hard: 8388608n },
  { name: 'address space', unit: 'bytes', soft: UNLIMITED, hard: UNLIMITED },
  { name: 'file locks', unit: 'locks', soft: UNLIMITED, hard: UNLIMITED },
  { name: 'pending signals', unit: 'signals', soft: 32768n, hard: 32768n },
  { name: 'msgqueue size', unit: 'bytes', soft: 819200n, hard: 819200n },
  { name: 'nice priority', unit: '', soft: 0n, hard: 0n },
  { name: 'realtime priority', unit: '', soft: 0n, hard: 0n },
  { name: 'realtime timeout', unit: 'us', soft: UNLIMITED, hard: UNLIMITED },
];
const RLIMIT_FSIZE = 1;
const RLIMIT_NOFILE = 7;

/** What a process can set about itself. Priority, policy and affinity are only remembered: the seed schedules. */
export interface Settings {
  ids: Ids;
  limits: Limit[];
  nice: number;
  schedulerPolicy: number;
  /** One bit for each CPU. Absent means all of them. */
  affinity: number | undefined;
  /** The main thread's name, which `ps` shows. */
  name: string;
  /** Of other threads that have named themselves, by tid. */
  threadNames: Map<number, string>;
  dumpable: boolean;
  noNewPrivileges: boolean;
  /** 0 for none. */
  parentDeathSignal: number;
  subreaper: boolean;
  timerSlackNs: number;
  /** Keys the process's next read of a random device. */
  randomReads: number;
}

export function createSettings(user: User | undefined): Settings {
  return {
    ids: idsOf(user),
    limits: RESOURCES.map(({ soft, hard }) => ({ soft, hard })),
    nice: 0,
    schedulerPolicy: 0,
    affinity: undefined,
    name: '',
    threadNames: new Map(),
    dumpable: true,
    noNewPrivileges: false,
    parentDeathSignal: 0,
    subreaper: false,
    timerSlackNs: 50_000,
    randomReads: 0,
  };
}

/** What the child of a fork inherits. */
export function copySettings(settings: Settings): Settings {
  return { ...settings, limits: [...settings.limits], threadNames: new Map(), parentDeathSignal: 0, subreaper: false };
}

export function resetForExec(settings: Settings, executable: string): void {
  settings.name = basename(executable).slice(0, LONGEST_NAME_BYTES);
  settings.threadNames.clear();
  settings.dumpable = true;
  settings.ids = idsAfterExec(settings.ids);
}

export function openFileLimit(settings: Settings): number {
  return Number(settings.limits[RLIMIT_NOFILE]!.soft);
}

export function fileSizeLimit(settings: Settings): number {
  return Number(settings.limits[RLIMIT_FSIZE]!.soft);
}
