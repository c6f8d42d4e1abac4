// The trace, for people.
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { exitCode } from '../kernel/process/wait-status.ts';
import { signalName } from '../kernel/signals/numbers.ts';
import { OBSERVER_NAME } from '../run/state.ts';
import type { Scenario } from '../spec/scenario.ts';
import { RECORD_KINDS, type TraceRecord } from '../timeline/digest.ts';
import { SECOND } from '../timeline/time.ts';
import { SHIM_CALLS } from '../wire/frames.ts';
import { SYSCALLS } from '../wire/syscalls.ts';
import { FILES } from './layout.ts';
import { readTrace } from './trace.ts';

const { fault: cpuFault, ...otherShimCalls } = SHIM_CALLS;

export function kindNames(): Map<number, string> {
  return new Map([
    ...Object.entries(SYSCALLS).map(([name, { number }]) => [number, name] as const),
    ...Object.entries({ cpuFault, ...otherShimCalls, ...RECORD_KINDS }).map(
      ([name, number]) => [number, name] as const,
    ),
  ]);
}

function formatTime(atNs: bigint): string {
  return `${atNs / SECOND}.${`${atNs % SECOND}`.padStart(9, '0')}`;
}

/** `firedIds` are the schedule's events in the order that they fired. */
export function recordFormatter({ nodes }: Scenario, firedIds: string[] = []) {
  const names = kindNames();
  const errors = new Map(
    Object.entries(constants.errno)
      .map(([name, number]) => [-number, name] as const)
      .reverse(),
  );
  function what({ kind, arg, result }: TraceRecord, subject: string): string {
    const name = names.get(kind) ?? `syscall ${kind}`;
    if (kind === RECORD_KINDS.fault || kind === RECORD_KINDS.heal) return `${name} ${firedIds[arg] ?? `#${arg + 1}`}`;
    if (kind === RECORD_KINDS.signal) return `${name} ${signalName(arg)}`;
    if (kind === RECORD_KINDS.exit) return `${name} ${exitCode(result)}`;
    if (kind >= RECORD_KINDS.start) return name;
    return `${name}(${[arg < 0 ? '' : `${arg}`, subject].filter(Boolean).join(' ')}) = ${errors.get(result) ?? result}`;
  }
  return (record: TraceRecord, subject = ''): string => {
    const who = record.node < 0 ? '-' : `${nodes[record.node]?.name ?? OBSERVER_NAME}/${record.tid}`;
    const bytes = record.payload === 0n ? '' : ` bytes:${record.payload.toString(16).padStart(16, '0')}`;
    return `${formatTime(record.atNs)} ${who} ${what(record, subject)}${bytes}`;
  };
}

/** Lines that name the first event in which the traces of two run folders differ. */
export function firstDifference(folders: string[], names: string[], scenario: Scenario): string[] {
  const [recordedPath, replayedPath] = folders.map((folder) => join(folder, FILES.trace)) as [string, string];
  if (!existsSync(recordedPath)) return ['the recorded run has no trace, so the first differing event cannot be named'];
  const recorded = readTrace(recordedPath);
  const replayed = readTrace(replayedPath);
  const format = recordFormatter(scenario);
  for (let expected = 0; ; expected++) {
    const pair = [recorded, replayed].map(
      (trace) => trace.next().value as (TraceRecord & { index: number }) | undefined,
    );
    if (!pair[0] && !pair[1]) {
      return ['their traces agree, so the difference lies in a part that the trace left out, or in result.json'];
    }
    const [before, now] = pair.map((record) => (record ? format(record) : 'the run has ended'));
    const index = (pair[0] ?? pair[1])!.index;
    if (before === now) continue;
    const where =
      index === expected
        ? `the first differing event is number ${index + 1}`
        : `they differ by event ${index + 1}, after a part that the trace left out`;
    recorded.return(undefined);
    replayed.return(undefined);
    return [where, `${names[0]}: ${before}`, `${names[1]}: ${now}`];
  }
}
