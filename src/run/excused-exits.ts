// Exits that do not fail a run: giving up on a broken disk, and ending when told to. A crash is never one of them.
import { constants } from 'node:os';
import { exitCode } from '../kernel/process/wait-status.ts';
import { MINUTE } from '../timeline/time.ts';
import type { GuestNode, Life } from '../world.ts';
import { lastWords } from './outcome.ts';
import { tailLines } from './tail.ts';

/** Long enough for a server to retry, drain its requests and give up. */
const SHUTDOWN_NS = MINUTE;
const DISK_ERROR = /\bEIO\b|ENOSPC|no space|input\/output|i\/o error|disk (is )?full/i;
const { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGTERM } = constants.signals;
const CRASH_SIGNALS = [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP];
/** What JavaScript, Python, Go and Java say of a mistake in the program, and what a workload says of a wrong answer. */
const MISTAKE =
  /^(FAIL\b|(Type|Reference|Range|Syntax|Assertion|Attribute|Name|Key|Index|UnboundLocal)Error\b|panic: runtime error)|java\.lang\.NullPointerException/;

/** A shell or npm passes a child's death on as a status. */
function diedOf(signals: number[], waitStatus: number): boolean {
  return signals.some((signal) => exitCode(waitStatus) === exitCode(signal));
}

function hasCrashed(waitStatus: number, lines: string[]): boolean {
  const words = lastWords(lines);
  // Databases abort on purpose when they cannot write, and say so.
  const abortsInVain = diedOf([SIGABRT], waitStatus) && !lines.some((line) => DISK_ERROR.test(line));
  return diedOf(CRASH_SIGNALS, waitStatus) || abortsInVain || (MISTAKE.test(words) && !DISK_ERROR.test(words));
}

/** Stopping on a disk that fails is correct behaviour for a server. An error that it got over long ago is no excuse. */
export function stoppedOnDiskError({ files }: GuestNode, state: Life, waitStatus: number): boolean {
  const lines = tailLines(state);
  if (files.lastErrorNs === undefined || hasCrashed(waitStatus, lines)) return false;
  return files.timeline.nowNs - files.lastErrorNs <= SHUTDOWN_NS || DISK_ERROR.test(lastWords(lines));
}

export function stoppedInOrder({ life: state, spec }: GuestNode, waitStatus: number): boolean {
  if (waitStatus === 0 || diedOf([spec.stopSignal ?? SIGTERM], waitStatus)) return true;
  return !hasCrashed(waitStatus, tailLines(state, state.printedBytes - state.printedBeforeStopBytes));
}
