import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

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

/** Gives a list half a minute to become empty, and returns what is left. */
export async function leftAfterWaiting<Item>(list: () => Item[]): Promise<Item[]> {
  for (let attempt = 0; attempt < 600 && list().length > 0; attempt++) await sleep(50);
  return list();
}
