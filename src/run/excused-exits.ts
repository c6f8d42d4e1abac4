// Exits that do not fail a run. One that may hide a bug gets a notice.
import { killingSignal } from '../kernel/process/wait-status.ts';
import type { GuestNode } from '../kernel/world.ts';
import { MINUTE } from '../timeline/time.ts';
import { describeExit, lastWords } from './outcome.ts';
import type { Run } from './run.ts';
import { tailLines } from './tail.ts';

/** Long enough for a server to retry, drain its requests and give up. */
const SHUTDOWN_NS = MINUTE;
const DISK_ERROR = /\bEIO\b|ENOSPC|no space|input\/output|i\/o error|disk (is )?full/i;
const THROWN_ERROR = /^\w*Error\b/;

function lastWordsOf(run: Run, node: GuestNode): string {
  return lastWords(tailLines(run.state.nodes[node.index]!));
}

function remarkOnThrownError(run: Run, node: GuestNode, waitStatus: number, words: string, excuse: string): void {
  if (!THROWN_ERROR.test(words)) return;
  const exit = `${node.spec.name} ${describeExit(waitStatus)}`;
  run.notice(`${exit} ${excuse}, so that is no failure; its last words were: ${words}`);
}

/** Stopping on a disk that fails is correct behaviour for a server. An error that it got over long ago is no excuse. */
export function stoppedOnDiskError(run: Run, node: GuestNode, waitStatus: number): boolean {
  const { lastErrorNs, timeline } = node.files;
  if (lastErrorNs === undefined) return false;
  const words = lastWordsOf(run, node);
  if (DISK_ERROR.test(words)) return true;
  if (timeline.nowNs - lastErrorNs > SHUTDOWN_NS) return false;
  remarkOnThrownError(run, node, waitStatus, words, 'soon after an injected disk error');
  return true;
}

export function remarkOnShutdown(run: Run, node: GuestNode, waitStatus: number): void {
  if (killingSignal(waitStatus) || waitStatus === 0) return;
  remarkOnThrownError(run, node, waitStatus, lastWordsOf(run, node), 'after it was told to stop');
}
