import { readdirSync, readFileSync } from 'node:fs';

/** Empty for a process that has ended. */
export function descendants(pid: number | string): string[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((tid) =>
      readFileSync(`/proc/${pid}/task/${tid}/children`, 'utf8'),
    );
    return (lists.join(' ').match(/\d+/g) ?? []).flatMap((child) => [child, ...descendants(child)]);
  } catch {
    return [];
  }
}

export function isAlive(pid: string): boolean {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

/** A CPU that this process may run on, for `taskset`. */
export function allowedCpu(): string {
  return /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]!;
}
