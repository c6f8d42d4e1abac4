import type { Observations } from '../../types/checks.d.ts';
import type { Verdict } from '../../types/index.d.ts';
import type { CheckName } from '../spec/checks.ts';
import { type Assertion, assertionsLack } from './assertions.ts';
import type { Failure, Judgement } from './failure.ts';
import type { OpenFailure } from './findings.ts';
import { livenessLacks } from './liveness.ts';
import { judgeLogEnd } from './log-patterns.ts';
import { observeOutputEnd, type Observer, report } from './observer.ts';
import { judgeHistory } from './recorded-history.ts';
import { rejoinLacks } from './rejoin.ts';
import { safetyLacks } from './safety.ts';
import { runChecker } from './user-checker.ts';

export interface Ending extends Omit<Observations, 'rounds'> {
  /** How the final command ended, if it ran. `status` is absent when it timed out. */
  final?: { status?: number; output: string };
}

export interface Conclusion {
  verdict: Verdict;
  /** `check: message`, unless it passed. */
  reason?: string;
  failure?: Failure;
  /** The known failures that happened in this run. */
  open: OpenFailure[];
  assertions: Assertion[];
}

/** Runs the checks that need the whole run, and gives the observer's verdict. */
export async function conclude(observer: Observer, ending: Ending): Promise<Conclusion> {
  for (const node of observer.output.keys()) observeOutputEnd(observer, node, ending.endNs);
  // A run that a failure cut short owes nothing that was due only by its end.
  return conclusionSoFar(observer, observer.findings.failure ? [] : await judgeEnd(observer, ending));
}

export function conclusionSoFar(observer: Observer, lacking: string[] = []): Conclusion {
  const { checks, findings } = observer;
  const { failure } = findings;
  const summary = {
    open: findings.known.filter(({ count }) => count > 0),
    assertions: checks.assertions ? [...observer.assertions.values()] : [],
  };
  if (failure) return { verdict: 'failed', reason: `${failure.check}: ${failure.message}`, failure, ...summary };
  return lacking.length > 0
    ? { verdict: 'inconclusive', reason: lacking.join('; '), ...summary }
    : { verdict: 'passed', ...summary };
}

/** Returns what kept checks from reaching a verdict. */
async function judgeEnd(observer: Observer, ending: Ending): Promise<string[]> {
  const { checks, liveness, rejoin, rounds } = observer;
  const lacking: string[] = [];
  function note(check: CheckName, { failure, lacks }: Judgement): void {
    if (failure) report(observer, [failure]);
    if (lacks !== undefined) lacking.push(`${check}: ${lacks}`);
  }

  for (const safety of observer.safety) note('safety', { lacks: safetyLacks(safety) });
  if (liveness) note('liveness', { lacks: livenessLacks(liveness, ending.endNs) });
  if (rejoin) note('rejoin', { lacks: rejoinLacks(rejoin) });
  const views = rounds.at(-1)?.nodes ?? [];
  if (lacking.length > 0 && views[0] && views.every(({ error }) => error)) {
    lacking.push(`${views[0].name} gave no sample: ${views[0].error}`);
  }

  for (const log of observer.logs) report(observer, judgeLogEnd(log, ending.endNs));
  if (checks.assertions) note('assertions', { lacks: assertionsLack(observer.assertions) });
  if (checks.final) note('final', judgeFinal(checks.final.command, ending));
  if (checks.linearizable) {
    const writer = [...observer.output.keys()][checks.linearizable.node]!;
    const history = ending.readFile(writer, checks.linearizable.history);
    note('linearizable', await judgeHistory(checks.linearizable, history, ending.endNs));
  }
  if (checks.module) note('module', await runChecker(checks.module, { ...ending, rounds }));
  return lacking;
}

function judgeFinal(command: string[], { final, endNs }: Ending): Judgement {
  if (!final) return { lacks: 'the command did not run' };
  if (final.status === 0) return {};
  const message = `${command.join(' ')} ${final.status === undefined ? 'timed out' : `exited with status ${final.status}`}`;
  const details = final.output.split('\n').filter(Boolean).slice(-10);
  return { failure: { check: 'final', atNs: endNs, message, nodes: [], details } };
}
