// From when a failure was all but certain: a branch keeps the run's past up to a moment, and has a new seed and no
// further fault from there.
import type { Launcher } from '../record/launcher.ts';
import type { RunResult } from '../run/result.ts';
import { reseedAt } from '../run/schedule.ts';
import { unusedId } from '../spec/defaults.ts';
import type { EventSpec, Schedule } from '../spec/scenario.ts';

const BRANCHES = 5;
const STEPS_BETWEEN = 4n;

function branchAt(schedule: Schedule, { firings }: RunResult, atNs: bigint, seed: bigint): Schedule {
  const isPast = ({ id, action, trigger }: EventSpec) =>
    action.type === 'reseed' && 'atNs' in trigger
      ? trigger.atNs < atNs
      : firings.some((firing) => firing.id === id && firing.atNs < atNs);
  const kept = schedule.events.filter(
    (event) => isPast(event) || event.action.type === 'start' || event.action.type === 'clear_partition',
  );
  const id = unusedId('branch', new Set(schedule.events.map((event) => event.id)));
  return { ...schedule, events: [...kept, { ...reseedAt(atNs), id, action: { type: 'reseed', seed } }] };
}

/** The earliest of several moments from which every branch fails alike. Undefined if there is none, or no time. */
export async function whenDecided(
  launcher: Launcher,
  schedule: Schedule,
  result: RunResult,
  isOver: () => boolean,
): Promise<bigint | undefined> {
  const faultsNs = result.firings.flatMap(({ fired, atNs }) => (fired ? atNs + 1n : []));
  const lastNs = faultsNs.at(-1) ?? 0n;
  const spanNs = result.virtualTimeNs - lastNs;
  // Most failures are settled soon after their last fault.
  const laterNs = Array.from(
    { length: Number(STEPS_BETWEEN) },
    (_, step) => lastNs + spanNs / 4n ** (STEPS_BETWEEN - BigInt(step)),
  );
  for (const atNs of [...faultsNs.slice(-3), ...laterNs, result.virtualTimeNs - spanNs / 8n]) {
    let failed = 0;
    for (; failed < BRANCHES; failed++) {
      if (isOver()) return undefined;
      const branch = await launcher.run(branchAt(schedule, result, atNs, schedule.seed ^ BigInt(failed + 1)), {
        branchNs: atNs,
      });
      if (branch.signature !== result.signature) break;
    }
    if (failed === BRANCHES) return atNs;
  }
  return undefined;
}
