import { setTimeout as sleep } from 'node:timers/promises';

/** A guard against hangs, never an assertion about speed. */
const PATIENCE_MS = 120_000;

/** Polls for something that gives no event, and throws if it never holds. */
export async function waitUntil(what: string, holds: () => unknown, intervalMs = 20): Promise<void> {
  const deadlineMs = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadlineMs) throw new Error(`gave up waiting until ${what}`);
    await sleep(intervalMs);
  }
}

/** Gives a list time to become empty, and returns what is left. */
export async function leftAfterWaiting<Item>(list: () => Item[]): Promise<Item[]> {
  await waitUntil('the list is empty', () => list().length === 0).catch(() => {});
  return list();
}
