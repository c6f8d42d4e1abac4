// What the observer still asks of a run that has ended well: a last round of samples, and the final command.
import { present } from '../base/assert.ts';
import { capturedText, isCutOff } from '../base/capture.ts';
import type { CommandResult, Ending } from '../checks/check.ts';
import { observerCommands } from '../checks/kinds/index.ts';
import type { SampleSpec } from '../checks/kinds/sample.ts';
import { nodeAt } from '../faults/stage.ts';
import { hostPathOf } from '../host/root-map.ts';
import type { Run } from '../run/run.ts';
import { later, NEVER, SECOND } from '../timeline/time.ts';
import type { GuestNode } from '../world.ts';
import { startCommand, stopCommand } from './command.ts';
import { isFileDamaged, readNodeFile } from './read-file.ts';
import { openRound, timeOutRound } from './rounds.ts';
import { type ObserverState, setTimer } from './state.ts';

/** For a node that has just restarted to listen again. */
const RECOVERY_NS = 5n * SECOND;

async function waitUntil(run: Run, observer: ObserverState, atNs: bigint, isDone = () => false): Promise<void> {
  setTimer(run, observer, atNs);
  await run.overtime(() => observer.timerNs === undefined || isDone());
}

/** A workload may end in the middle of a fault, and the final command must not be blamed for that. */
function recoveredNs({ state: { world, faults } }: Run): bigint {
  const pending = world.timeline.heap.filter(({ event }) => event.owner === 'fault' && event.step === 'heal');
  const healings = [...pending.map(({ atNs }) => atNs), ...faults.firings.flatMap(({ healedNs }) => healedNs ?? [])];
  return healings.reduce((lastNs, healedNs) => later(lastNs, healedNs + RECOVERY_NS), world.timeline.nowNs);
}

async function sampleLast(run: Run, observer: ObserverState, sample: SampleSpec): Promise<void> {
  if (!observer.round) openRound(run, observer, sample);
  if (!observer.round) return;
  await waitUntil(run, observer, observer.round.deadlineNs, () => !observer.round);
  timeOutRound(run, observer);
}

async function runFinal(run: Run, observer: ObserverState, words: string[], timeoutNs: bigint): Promise<CommandResult> {
  const { nodes, timeline } = run.state.world;
  await waitUntil(run, observer, recoveredNs(run));
  const command = (observer.final = startCommand(
    run,
    words,
    nodes.find(({ spec }) => spec.workload) ?? nodeAt(run, 0),
  ));
  await waitUntil(run, observer, timeline.nowNs + timeoutNs, () => command.status !== undefined);
  stopCommand(run, command);
  return { status: command.status, output: `${capturedText(command.stdout)}\n${capturedText(command.stderr)}` };
}

/** Takes the last round, and gives the checks the world as it then is. */
export async function closeDown(run: Run, observer: ObserverState): Promise<Ending> {
  const { checks, untilNs = NEVER } = run.schedule;
  const { world } = run.state;
  const endNs = run.outcome.end === 'until' ? untilNs : later(world.timeline.nowNs, world.digest.lastNs);
  if (checks?.sample || observerCommands(checks).length > 0) await waitUntil(run, observer, endNs);
  if (checks?.sample) await sampleLast(run, observer, checks.sample);

  function named(name: string): GuestNode {
    const node = world.nodes.find(({ spec }) => spec.name === name);
    if (!node) throw new Error(`there is no node named "${name}"`);
    return node;
  }
  const logOf = (name: string) => present(observer.logs[named(name).index], 'a kept log');
  return {
    endNs,
    readLog: (name) => capturedText(logOf(name)),
    isLogCutOff: (name) => isCutOff(logOf(name)),
    isDamaged: (name, path) => isFileDamaged(run, named(name), path),
    readFile: (name, path) => readNodeFile(run.storage, named(name), path),
    onHost: (path) => hostPathOf(path, run.setup.rootMap),
    runCommand: (words, timeoutNs) => runFinal(run, observer, words, timeoutNs),
  };
}
