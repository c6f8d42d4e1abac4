// The observer's place in a run: it hands the checks what the run shows, and ends the run when one of them objects.
import { present } from '../base/assert.ts';
import { capture } from '../base/capture.ts';
import type { Line } from '../checks/check.ts';
import { checkOutput, checkOutputEnd, describeNode } from '../checks/checking.ts';
import { conclude } from '../checks/conclude.ts';
import { exitCode } from '../kernel/process/wait-status.ts';
import { isFailure, wasCutShort } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import type { Schedule } from '../spec/scenario.ts';
import type { ChecksSpec, GuestNode, TimelineEvent } from '../world.ts';
import { closeDown } from './closing.ts';
import type { Command } from './command.ts';
import { failedOutcome, withFindings } from './outcome.ts';
import { advanceProbe } from './probe.ts';
import { closeRoundIfAnswered, runSamplingTimer } from './rounds.ts';
import { createObserverState, type ObserverState, setTimer } from './state.ts';

/** What every run of a schedule has, recorded or not. */
export function observerOf({ checks }: Schedule): Extension[] {
  return checks ? [new Observer(checks)] : [];
}

class Observer implements Extension {
  private run!: Run;
  private state!: ObserverState;

  constructor(private readonly checks: ChecksSpec) {}

  attach(run: Run): void {
    const inherited = run.state.observer;
    this.run = run;
    this.state = run.state.observer ??= createObserverState(run, this.checks);
    if (!inherited && this.checks.sample) setTimer(run, this.state, this.state.nextRoundNs);
  }

  output(node: GuestNode, stream: 1 | 2, bytes: Uint8Array): void {
    const log = this.state.logs[node.index];
    if (log) capture(log, bytes);
    this.check(node, stream === 1 ? 'stdout' : 'stderr', bytes);
  }

  assertions(node: GuestNode, bytes: Uint8Array): void {
    if (this.state.checking.output.has(node.spec.name)) this.check(node, 'assertions', bytes);
  }

  private check({ index, spec, boots }: GuestNode, stream: Line['stream'], bytes: Uint8Array): void {
    const { checking, outputBoots } = this.state;
    const { nowNs } = this.run.state.world.timeline;
    if (outputBoots[index] !== boots) checkOutputEnd(checking, spec.name, nowNs);
    outputBoots[index] = boots;
    checkOutput(checking, spec.name, stream, bytes, nowNs);
    this.endIfFailed();
  }

  private commandIn(container: GuestNode): Command {
    const { round, final } = this.state;
    return present(
      round?.probes.find(({ command }) => command?.container === container)?.command ?? final,
      'a command',
    );
  }

  commandOutput(container: GuestNode, stream: 1 | 2, bytes: Uint8Array): void {
    capture(this.commandIn(container)[stream === 1 ? 'stdout' : 'stderr'], bytes);
  }

  commandExited(container: GuestNode, waitStatus: number): void {
    this.commandIn(container).status = exitCode(waitStatus);
    for (const probe of this.state.round?.probes ?? []) advanceProbe(this.run, probe);
    closeRoundIfAnswered(this.run, this.state);
    this.endIfFailed();
  }

  runEvent(event: TimelineEvent): void {
    if (event.owner !== 'observer') return;
    const { run, state, checks } = this;
    if (event.step === 'socket') {
      advanceProbe(run, event.probe);
      closeRoundIfAnswered(run, state);
    } else if (state.timerNs !== undefined && state.timerNs <= run.state.world.timeline.nowNs) {
      state.timerNs = undefined;
      if (!state.closing && checks.sample) runSamplingTimer(run, state, checks.sample);
    }
    this.endIfFailed();
  }

  private endIfFailed(): void {
    const failed = failedOutcome(this.state);
    if (failed) this.run.end(failed);
  }

  async conclude(): Promise<void> {
    const { run, state } = this;
    const { checking } = state;
    if (state.closing) return;
    state.closing = true;
    const { end, details } = run.outcome;
    const hasFailed = isFailure(run.outcome);
    // A workload has stalled, and what the servers last said may tell why.
    if (hasFailed && (end === 'until' || end === 'standstill')) {
      details.push(...(checking.rounds.at(-1)?.nodes ?? []).flatMap(({ name }) => describeNode(checking, name)));
    }
    const evidence = hasFailed || wasCutShort(run.outcome) ? {} : await conclude(checking, await closeDown(run, state));
    // A command that was stopped with the run has not timed out.
    if (run.outcome.end === 'stuck' || run.outcome.digest !== undefined) return;
    run.state.evidence = evidence;
    run.state.outcome = withFindings(state, run.outcome);
  }
}
