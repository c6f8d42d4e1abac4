// What the built-in checks share: how one fails a run, and which faults it can blame.
import { basename } from 'node:path';
import { abbreviate } from '../base/words.ts';
import type { BuiltInName } from '../checks/built-in.ts';
import { drawOf } from '../faults/chaos-kinds.ts';
import { describeEvent } from '../faults/describe.ts';
import { hasFired } from '../faults/fire.ts';
import type { Firing } from '../faults/stage.ts';
import { NODE_PROGRAM } from '../kernel/exec/seeded-random.ts';
import type { Process } from '../kernel/process/process.ts';
import { likeness, type Outcome, type Suspect } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { tailLines } from '../run/tail.ts';
import type { GuestNode } from '../world.ts';

export interface WatchState {
  /** The known failures that have happened. */
  open: NonNullable<Outcome['open']>;
  /** What has been looked into and is no failure. */
  excused: Set<string>;
}

export interface Alarm {
  check: BuiltInName;
  node: GuestNode;
  message: string;
  /** What two failures share when they are the same. */
  gist: string;
  /** When it began, and so which fault it follows. */
  sinceNs: bigint;
  details: string[];
  suspect?: Suspect;
}

export const isOn = ({ schedule }: Run, check: BuiltInName) => schedule.checks?.[check] !== false;
export const isNode = ({ executable }: Process) => NODE_PROGRAM.test(basename(executable));
export const livingIn = ({ processes }: GuestNode) =>
  [...processes.values()].filter(({ waitStatus }) => waitStatus === undefined);

/** What a healthy machine does is no fault to recover from. */
export function faultsIn(run: Run): Firing[] {
  return run.faults.firings.filter((firing) => {
    const { drawn } = firing.event;
    return hasFired(run, firing) && !(drawn && drawOf(drawn).isHealthy);
  });
}

/** Undefined for a known failure, which is only noted. */
export function outcomeOf(
  run: Run,
  { check, node, message, gist, sinceNs, details, suspect }: Alarm,
): Outcome | undefined {
  const known = run.schedule.checks?.known.find(
    (entry) => entry.check === check && new RegExp(entry.pattern).test(message),
  );
  if (known) {
    run.state.watch.open.push({ check, match: known.pattern, note: known.note, message, count: 1 });
    return undefined;
  }
  const faults = faultsIn(run);
  const fault = faults.findLast(({ atNs }) => atNs <= sinceNs) ?? faults[0];
  const after = fault ? [`after this fault: ${describeEvent(fault.event, run.schedule)}`] : [];
  const lines = tailLines(node.life)
    .slice(-3)
    .map((line) => `${node.spec.name}: ${abbreviate(line, 200)}`);
  const advice = `if it is meant to, set "${check}": false under "checks", or list it under "known"`;
  return {
    reason: `${check}: ${message}`,
    end: 'check',
    signature: `${check}: ${likeness(gist)}`,
    details: [...details, ...after, ...lines, advice],
    suspect,
  };
}
