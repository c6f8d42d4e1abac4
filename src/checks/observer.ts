// Feeds what a run shows to every judge. It is plain data and does no I/O, so it can be copied with a snapshot.
import { stripVTControlCharacters } from 'node:util';
import type { Round } from '../../types/checks.d.ts';
import { abbreviate, section } from '../base/words.ts';
import type { ChecksSpec } from '../spec/checks.ts';
import { roughDuration } from '../spec/duration.ts';
import { type Assertions, judgeAssertionLine } from './assertions.ts';
import type { Failure } from './failure.ts';
import { createFindings, type Findings, recordFailure } from './findings.ts';
import { createLineBuffer, type LineBuffer, takeLines, takeRest } from './lines.ts';
import { createLiveness, judgeLiveness, type Liveness } from './liveness.ts';
import { createLogPattern, judgeLogLine, type LogPattern } from './log-patterns.ts';
import { createRejoin, judgeRejoin, type Rejoin } from './rejoin.ts';
import { createSafety, judgeSafety, type Safety } from './safety.ts';

const LAST_ROUNDS_KEPT = 3;
const LAST_LINES_KEPT = 5;

export type Stream = 'stdout' | 'stderr' | 'assertions';

export interface Observer {
  checks: ChecksSpec;
  findings: Findings;
  safety: Safety[];
  liveness?: Liveness;
  rejoin?: Rejoin;
  logs: LogPattern[];
  assertions: Assertions;
  /** All of them if a user's module will read them, else the last few. */
  rounds: Round[];
  /** The nodes that have given a sample. */
  answered: Set<string>;
  output: Map<string, { buffers: Record<Stream, LineBuffer>; lastLines: string[] }>;
}

/** `names` are the scenario's nodes, in order. */
export function createObserver(checks: ChecksSpec, names: string[]): Observer {
  const buffers = () => ({ stdout: createLineBuffer(), stderr: createLineBuffer(), assertions: createLineBuffer() });
  return {
    checks,
    findings: createFindings(checks.known),
    safety: checks.safety.map((spec) =>
      createSafety(
        spec,
        checks.sample!.nodes.map((node) => names[node]!),
      ),
    ),
    liveness: checks.liveness && createLiveness(checks.liveness),
    rejoin: checks.rejoin && createRejoin(checks.rejoin, checks.liveness?.quorum ?? 'majority'),
    logs: checks.logs.map((spec) => createLogPattern(spec, names)),
    assertions: { byId: new Map() },
    answered: new Set(),
    rounds: [],
    output: new Map(names.map((name) => [name, { buffers: buffers(), lastLines: [] }])),
  };
}

export function observeRound(observer: Observer, round: Round): void {
  const { safety, liveness, rejoin, rounds } = observer;
  if (rounds.push(round) > LAST_ROUNDS_KEPT && !observer.checks.module) rounds.shift();
  for (const { name, sample } of round.nodes) if (sample !== undefined) observer.answered.add(name);
  for (const judge of safety) report(observer, judgeSafety(judge, round));
  if (liveness) report(observer, judgeLiveness(liveness, round));
  if (rejoin) report(observer, judgeRejoin(rejoin, round));
}

export function observeOutput(observer: Observer, node: string, stream: Stream, bytes: Uint8Array, atNs: bigint): void {
  const { buffers } = observer.output.get(node)!;
  for (const line of takeLines(buffers[stream], bytes)) observeLine(observer, node, stream, line, atNs);
}

/** When a node goes down, so that its unfinished line does not run into the first line of its next boot. */
export function observeOutputEnd(observer: Observer, node: string, atNs: bigint): void {
  const { buffers } = observer.output.get(node)!;
  for (const stream of Object.keys(buffers) as Stream[]) {
    const { unreadable } = observer.assertions;
    for (const line of takeRest(buffers[stream])) observeLine(observer, node, stream, line, atNs);
    // A crash can cut a line short, and that is not the guest's fault.
    observer.assertions.unreadable = unreadable;
  }
}

export function report(observer: Observer, failures: Failure[]): void {
  for (const failure of failures) {
    const details = [...(failure.details ?? []), ...failure.nodes.flatMap((node) => describeNode(observer, node))];
    recordFailure(observer.findings, { ...failure, details });
  }
}

function observeLine(observer: Observer, node: string, stream: Stream, written: string, atNs: bigint): void {
  if (stream === 'assertions') return report(observer, judgeAssertionLine(observer.assertions, node, written, atNs));
  const line = stripVTControlCharacters(written);
  const { lastLines } = observer.output.get(node)!;
  if (lastLines.push(`${roughDuration(atNs)} ${abbreviate(line, 200)}`) > LAST_LINES_KEPT) lastLines.shift();
  for (const log of observer.logs) report(observer, judgeLogLine(log, node, line, atNs));
}

export function describeNode(observer: Observer, node: string): string[] {
  const samples = observer.rounds.slice(-LAST_ROUNDS_KEPT).flatMap(({ atNs, nodes }) => {
    const view = nodes.find(({ name }) => name === node);
    if (!view) return [];
    const answer =
      view.sample === undefined ? `no answer: ${view.error}` : abbreviate(JSON.stringify(view.sample), 200);
    return [`${roughDuration(atNs)} ${answer}`];
  });
  return [
    ...section(`${node}, last samples:`, samples),
    ...section(`${node}, last lines:`, observer.output.get(node)?.lastLines ?? []),
  ];
}
