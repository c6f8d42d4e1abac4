import type { Observations } from '../../types/checks.d.ts';
import { checkDemand, type Evidence } from '../run/verdict.ts';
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
  /** Whether a fault has kept from a node's file some of what was written to it. */
  isDamaged(node: string, path: string): boolean;
  /** The nodes that printed more than `readLog` gives. */
  cutOffLogs: string[];
  /** How the final command ended, if it ran. `status` is absent when it timed out. */
  final?: { status?: number; output: string };
}

export interface Conclusion {
  evidence: Evidence;
  failure?: Failure;
  /** The known failures that happened in this run. */
  open: OpenFailure[];
  assertions: Assertion[];
}

/** Runs the checks that need the whole run, and says what each has to show. */
export async function conclude(observer: Observer, ending: Ending): Promise<Conclusion> {
  for (const node of observer.output.keys()) observeOutputEnd(observer, node, ending.endNs);
  // A run that a failure cut short owes nothing that was due only by its end.
  return conclusionSoFar(observer, observer.findings.failure ? {} : await judgeEnd(observer, ending));
}

export function conclusionSoFar({ checks, findings, assertions }: Observer, evidence: Evidence = {}): Conclusion {
  return {
    evidence,
    failure: findings.failure,
    open: findings.known.filter(({ count }) => count > 0),
    assertions: checks.assertions ? [...assertions.byId.values()] : [],
  };
}

async function judgeEnd(observer: Observer, ending: Ending): Promise<Evidence> {
  const { checks, liveness, rejoin, rounds } = observer;
  const evidence: Evidence = {};
  function note(check: CheckName | 'sample', { failure, lacks }: Judgement, index?: number): void {
    if (failure) report(observer, [failure]);
    evidence[checkDemand(check, index)] = lacks === undefined || `${check}: ${lacks}`;
  }
  observer.safety.forEach((safety, index) => note('safety', { lacks: safetyLacks(safety) }, index));
  if (liveness) note('liveness', { lacks: livenessLacks(liveness, ending.endNs) });
  if (rejoin) note('rejoin', { lacks: rejoinLacks(rejoin) });
  if (checks.sample) note('sample', { lacks: samplesLack(observer) });
  observer.logs.forEach((log, index) => note('logs', { failure: judgeLogEnd(log, ending.endNs)[0] }, index));
  if (checks.assertions) note('assertions', { lacks: assertionsLack(observer.assertions) });
  if (checks.final) note('final', judgeFinal(checks.final.command, ending));
  if (checks.linearizable) {
    const writer = [...observer.output.keys()][checks.linearizable.node]!;
    const { history } = checks.linearizable;
    const damaged = { lacks: `a fault damaged ${history}; keep power cuts and disk faults away from ${writer}` };
    const text = ending.readFile(writer, history);
    note(
      'linearizable',
      ending.isDamaged(writer, history) ? damaged : await judgeHistory(checks.linearizable, text, ending.endNs),
    );
  }
  if (checks.module) note('module', await runChecker(checks.module, { ...ending, rounds }, ending.cutOffLogs));
  return evidence;
}

function samplesLack({ rounds, answered }: Observer): string | undefined {
  const silent = rounds.at(-1)?.nodes.find(({ name }) => !answered.has(name));
  if (silent) {
    return `${silent.name} gave no sample: ${silent.error}; check how it is sampled, or leave it out of "nodes"`;
  }
  return rounds.length > 0 ? undefined : 'none was taken';
}

function judgeFinal(command: string[], { final, endNs }: Ending): Judgement {
  if (!final) return { lacks: 'the command did not run' };
  if (final.status === 0) return {};
  const message = `${command.join(' ')} ${final.status === undefined ? 'timed out' : `exited with status ${final.status}`}`;
  const details = final.output.split('\n').filter(Boolean).slice(-10);
  return { failure: { check: 'final', atNs: endNs, message, nodes: [], details } };
}
