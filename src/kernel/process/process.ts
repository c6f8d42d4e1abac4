import type { Slot } from '../descriptors/table.ts';
import type { FileContext } from '../files/context.ts';
import type { Settings } from '../machine/settings.ts';
import type { GuestNode } from '../world.ts';

export interface Thread {
  tid: number;
  process: Process;
}

export interface Process {
  pid: number;
  node: GuestNode;
  parent: Process | undefined;
  groupId: number;
  sessionId: number;
  startedNs: bigint;
  /** The resolved path of the running program, as /proc/self/exe shows it. */
  executable: string;
  argv: string[];
  environment: string[];
  threads: Map<number, Thread>;
  slots: (Slot | undefined)[];
  /** The working directory and umask. */
  files: FileContext;
  /** Resource limits, priority and the like. */
  settings: Settings;
  /** Set once it has ended, in the form that `wait4` reports. */
  waitStatus: number | undefined;
}
