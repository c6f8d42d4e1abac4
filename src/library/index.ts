// The library: the commands' JSON, as typed results.
import { AssertionError } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as Api from '../../types/index.d.ts';
import { EXIT } from '../base/exit-status.ts';
import type { ResultFile } from '../folder/format.ts';
import { FILES } from '../folder/layout.ts';
import type { huntToFile } from '../hunt/hunt.ts';
import { type Answer, invoke } from './invoke.ts';

type PrintedRun = ResultFile & { folder: string };

function toResult({ printed: { summary }, status, notices }: Answer<object>): Api.Result {
  const verdict = status === EXIT.passed ? 'passed' : status === EXIT.inconclusive ? 'inconclusive' : 'failed';
  function assertPassed(): void {
    if (verdict !== 'passed') throw new AssertionError({ message: summary, stackStartFn: assertPassed });
  }
  return { verdict, summary, notices, assertPassed };
}

function toRunResult(answer: Answer<PrintedRun>): Api.RunResult {
  const { reason, digest, seed, virtual_time_ns, faults_fired, folder } = answer.printed;
  return {
    ...toResult(answer),
    reason,
    digest,
    seed: BigInt(seed),
    virtualTimeNs: BigInt(virtual_time_ns),
    faultsFired: faults_fired,
    folder,
    readLog: (node) => readFileSync(join(folder, FILES.logs, `${node}.log`), 'utf8'),
  };
}

export const run: typeof Api.run = async (scenario, options = {}) =>
  toRunResult(await invoke('run', scenario, options));

export const replay: typeof Api.replay = async (folder, options = {}) => {
  const answer = await invoke<PrintedRun & Pick<Api.ReplayResult, 'finding' | 'changes' | 'tried'>>(
    'replay',
    folder,
    options,
  );
  // A schedule without its run folder is simply run, and has no digest to compare.
  const { finding = 'changed', changes = [], tried = 1 } = answer.printed;
  return { ...toRunResult(answer), finding, changes, tried };
};

export const hunt: typeof Api.hunt = async (scenario, options = {}) => {
  const answer = await invoke<ReturnType<typeof huntToFile>>('hunt', scenario, options);
  const { runs, failures, inconclusive, wall_ms, faults_fired, causes, failure } = answer.printed;
  const withExactSeed = <Found extends { seed: string }>(found: Found) => ({ ...found, seed: BigInt(found.seed) });
  return {
    ...toResult(answer),
    runs,
    failures,
    inconclusive,
    wallMs: wall_ms,
    faultsFired: faults_fired,
    causes: causes.map(withExactSeed),
    failure: failure && withExactSeed(failure),
  };
};
