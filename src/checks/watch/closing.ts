// What the observer still asks of a run that has ended well: a last round of samples, and the final command.
import type { Run } from '../../run/run.ts';
import { later, SECOND } from '../../timeline/time.ts';
import type { Ending } from '../conclude.ts';
import { capturedText } from './capture.ts';
import { startCommand, stopCommand } from './command.ts';
import { deadlineNs, openRound, timeOutRound } from './rounds.ts';
import { setTimer, type Watch } from './state.ts';

/** For a node that has just restarted to listen again. */
const RECOVERY_NS = 5n * SECOND;

async function waitUntil(run: Run, watch: Watch, atNs: bigint, isDone = () => false): Promise<void> {
  setTimer(run, watch, atNs);
  await run.overtime(() => watch.timerNs === undefined || isDone());
}

/** A workload may end in the middle of a fault, and the final command must not be blamed for that. */
function recoveredNs({ state: { world, faults } }: Run): bigint {
  const pending = world.timeline.heap.filter(({ event }) => event.owner === 'fault' && event.step === 'heal');
  const healings = [...pending.map(({ atNs }) => atNs), ...faults.firings.flatMap(({ healedNs }) => healedNs ?? [])];
  return healings.reduce((lastNs, healedNs) => later(lastNs, healedNs + RECOVERY_NS), world.timeline.nowNs);
}

async function sampleLast(run: Run, watch: Watch): Promise<void> {
  if (!watch.round) openRound(run, watch);
  if (!watch.round) return;
  await waitUntil(run, watch, deadlineNs(watch), () => !watch.round);
  timeOutRound(run, watch);
}

async function runFinal(run: Run, watch: Watch, words: string[], timeoutNs: bigint): Promise<Ending['final']> {
  const { nodes, timeline } = run.state.world;
  await waitUntil(run, watch, recoveredNs(run));
  const command = (watch.final = startCommand(run, words, nodes.find(({ spec }) => spec.workload) ?? nodes[0]!));
  await waitUntil(run, watch, timeline.nowNs + timeoutNs, () => command.status !== undefined);
  stopCommand(run, command);
  return { status: command.status, output: `${capturedText(command.stdout)}\n${capturedText(command.stderr)}` };
}

export async function askAtEnd(run: Run, watch: Watch): Promise<Pick<Ending, 'endNs' | 'final'>> {
  const { sample, final } = watch.observer.checks;
  const { outcome, world } = run.state;
  const endNs = outcome!.end === 'until' ? run.schedule.untilNs! : later(world.timeline.nowNs, world.digest.lastNs);
  if (sample || final) await waitUntil(run, watch, endNs);
  if (sample) await sampleLast(run, watch);
  if (!final || watch.observer.findings.failure) return { endNs };
  return { endNs, final: await runFinal(run, watch, final.command, final.timeoutNs) };
}
