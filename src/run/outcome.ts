import type { ShownOperation } from '../base/shown-operation.ts';
import { exitCode, killingSignal } from '../kernel/process/wait-status.ts';
import { signalName } from '../kernel/signals/numbers.ts';
import type { FailedTest } from './test-runners.ts';

export interface Suspect {
  node: number;
  pid: number;
  /** When it made the call that opened what leaked, or a time at which it was spinning or retrying. */
  atNs: bigint;
  /** What leaked: a socket or a file, or else a child. */
  fd?: number;
  path?: string;
  port?: number;
  doing: 'opening' | 'spinning' | 'retrying';
}

/** How a run ended. Only `verdict.ts` can call that a pass. */
export interface Outcome {
  reason: string;
  /** `standstill` means that nothing could happen any more. */
  end: 'exit' | 'until' | 'standstill' | 'check' | 'interrupted' | 'flood' | 'stuck';
  /** Present if something broke, and equal for failures that are the same. */
  signature?: string;
  /** What tells failures with one signature apart, such as where a stall waits. Shrinking may change it. */
  place?: string;
  /** The tests that a runner says have failed, less the known ones. */
  tests?: FailedTest[];
  /** Stands for the run's, if what came after is no part of it or ended where the host's speed had it. */
  digest?: string;
  endNs?: bigint;
  /** The call that the failure is about, for `explain`. */
  suspect?: Suspect;
  /** The forbidden log pattern that a line matched. */
  pattern?: string;
  /** More lines for people: the end of a log, or what each process waits for. */
  details: string[];
  /** The calls of a history that is not linearizable. */
  operations?: ShownOperation[];
  /** Whether each assertion that should hold in some run did in this one, by its message. */
  sometimes?: Record<string, boolean>;
  /** The scenario's known failures that happened, each with its first message. */
  open?: { check: string; match: string; note?: string; message: string; count: number }[];
}

export const isFailure = ({ signature }: Outcome) => signature !== undefined;

export const wasCutShort = ({ end }: Outcome) => end === 'interrupted' || end === 'flood' || end === 'stuck';

const TELLING_LINE = /^(?!\s+at )(?=.*(fail|error|fatal|panic|assert))/i;
/** Node adds these when a debugger is attached. */
const INSPECTOR_LINE = /^(Debugger (listening|attached|ending)|For help, see: .*inspector|Waiting for the debugger)/;

/** The line that most likely says why a program gave up. */
export function lastWords(lines: string[]): string {
  const said = lines.filter((line) => line.trim() !== '' && !INSPECTOR_LINE.test(line));
  const line =
    said.findLast((line) => /^(FAIL|\w*Error\b)/.test(line)) ?? said.findLast((line) => TELLING_LINE.test(line));
  return (line ?? said.at(-1) ?? '').trim().slice(0, 300);
}

/** Two messages are alike if they differ only in numbers, such as times, ids and addresses. */
export function likeness(message: string): string {
  return message.replace(/\b[\da-f]{8,}\b|[\da-f]*\d[\da-f]*/gi, '#').replace(/#([^\p{L}#]*#)+/gu, '#');
}

export function describeExit(waitStatus: number): string {
  const signal = killingSignal(waitStatus);
  return signal ? `was killed by ${signalName(signal)}` : `exited with status ${exitCode(waitStatus)}`;
}

export function exitFailure(name: string, waitStatus: number, lines: string[]): Outcome {
  const how = describeExit(waitStatus);
  const message = lastWords(lines);
  return {
    reason: `${name} ${how}${message && `: ${message}`}`,
    end: 'exit',
    signature: `${name} ${how}: ${likeness(message)}`,
    details: lines.slice(-12).map((line) => `${name}: ${line}`),
  };
}
