// Feeds what a run shows to each of its checks. It is plain data and does no I/O, so a snapshot can copy it.
import { stripVTControlCharacters } from 'node:util';
import type { Round } from '../../types/checks.d.ts';
import { present } from '../base/assert.ts';
import { abbreviate, section } from '../base/words.ts';
import { roughDuration } from '../spec/duration.ts';
import type { NodeNames } from '../spec/node-reference.ts';
import type { Failure, Line } from './check.ts';
import type { ChecksSpec, KnownFailure } from './keys.ts';
import { type CheckName, checkOf, checksIn, needsOf } from './kinds/index.ts';
import { createLineBuffer, type LineBuffer, takeLines, takeRest } from './lines.ts';

const LAST_ROUNDS_KEPT = 3;
const LAST_LINES_KEPT = 5;

export interface Checking {
  each: { name: CheckName; demand: string; state: unknown }[];
  /** The first failure that is not a known one. */
  failure?: Failure & { check: CheckName };
  known: (KnownFailure & { firstMessage?: string; count: number })[];
  /** The last few, unless a check needs everything. */
  rounds: Round[];
  keepsEverything: boolean;
  output: Map<string, { buffers: Record<Line['stream'], LineBuffer>; lastLines: string[] }>;
}

export function startChecking(checks: ChecksSpec, nodes: NodeNames): Checking {
  const buffers = () => ({ stdout: createLineBuffer(), stderr: createLineBuffer(), assertions: createLineBuffer() });
  return {
    each: checksIn(checks).map(({ name, demand, spec }) => ({
      name,
      demand,
      state: checkOf(name).start(spec, nodes, checks),
    })),
    known: checks.known.map((entry) => ({ ...entry, count: 0 })),
    rounds: [],
    keepsEverything: needsOf(checks).some(({ everything }) => everything),
    output: new Map(nodes.map(({ name }) => [name, { buffers: buffers(), lastLines: [] }])),
  };
}

/** A known failure is only counted, so the run goes on and can still find a new one. */
export function report(checking: Checking, check: CheckName, failures: Failure[] = []): void {
  for (const failure of failures) {
    const known = checking.known.find(
      (entry) => entry.check === check && new RegExp(entry.pattern).test(failure.message),
    );
    if (known) {
      known.firstMessage ??= failure.message;
      known.count++;
    } else {
      const details = [...(failure.details ?? []), ...failure.nodes.flatMap((node) => describeNode(checking, node))];
      checking.failure ??= { ...failure, check, details };
    }
  }
}

export function checkRound(checking: Checking, round: Round): void {
  if (checking.rounds.push(round) > LAST_ROUNDS_KEPT && !checking.keepsEverything) checking.rounds.shift();
  for (const { name, state } of checking.each) report(checking, name, checkOf(name).round?.(state, round));
}

const outputOf = ({ output }: Checking, node: string) => present(output.get(node), "a node's output");

function checkLine(checking: Checking, line: Line): void {
  if (line.stream !== 'assertions') {
    line.text = stripVTControlCharacters(line.text);
    const { lastLines } = outputOf(checking, line.node);
    if (lastLines.push(`${roughDuration(line.atNs)} ${abbreviate(line.text, 200)}`) > LAST_LINES_KEPT) {
      lastLines.shift();
    }
  }
  for (const { name, state } of checking.each) report(checking, name, checkOf(name).line?.(state, line));
}

export function checkOutput(
  checking: Checking,
  node: string,
  stream: Line['stream'],
  bytes: Uint8Array,
  atNs: bigint,
): void {
  for (const text of takeLines(outputOf(checking, node).buffers[stream], bytes)) {
    checkLine(checking, { node, stream, text, atNs, isUnfinished: false });
  }
}

/** When a node goes down, so that its unfinished line does not run into the first line of its next boot. */
export function checkOutputEnd(checking: Checking, node: string, atNs: bigint): void {
  const { buffers } = outputOf(checking, node);
  for (const stream of Object.keys(buffers) as Line['stream'][]) {
    for (const text of takeRest(buffers[stream])) checkLine(checking, { node, stream, text, atNs, isUnfinished: true });
  }
}

export function describeNode(checking: Checking, node: string): string[] {
  const samples = checking.rounds.slice(-LAST_ROUNDS_KEPT).flatMap(({ atNs, nodes }) => {
    const view = nodes.find(({ name }) => name === node);
    if (!view) return [];
    const answer =
      view.sample === undefined ? `no answer: ${view.error}` : abbreviate(JSON.stringify(view.sample), 200);
    return [`${roughDuration(atNs)} ${answer}`];
  });
  return [
    ...section(`${node}, last samples:`, samples),
    ...section(`${node}, last lines:`, outputOf(checking, node).lastLines),
  ];
}
