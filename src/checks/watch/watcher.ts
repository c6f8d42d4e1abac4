// The observer's place in a run: it hands the judges what the run shows, and ends the run when one of them objects.
import { exitCode } from '../../kernel/process/wait-status.ts';
import type { GuestNode } from '../../kernel/world.ts';
import { isFailure, wasCutShort } from '../../run/outcome.ts';
import type { Run } from '../../run/run.ts';
import type { Extension } from '../../run/setup.ts';
import type { TimelineEvent } from '../../timeline/timeline.ts';
import { conclude, type Conclusion, conclusionSoFar } from '../conclude.ts';
import { describeNode, observeOutput, observeOutputEnd, type Stream } from '../observer.ts';
import { capture, capturedText, isCutOff } from './capture.ts';
import { askAtEnd } from './closing.ts';
import type { Command } from './command.ts';
import { advanceProbe } from './probe.ts';
import { isFileDamaged, readNodeFile } from './read-file.ts';
import { closeRoundIfAnswered, runSamplingTimer } from './rounds.ts';
import { createWatch, setTimer, type Watch } from './state.ts';
import { failedOutcome, withConclusion } from './verdict.ts';

export class Watcher implements Extension {
  private run!: Run;
  private watch!: Watch;

  attach(run: Run): void {
    const inherited = run.state.extensions.observer as Watch | undefined;
    this.run = run;
    this.watch = run.state.extensions.observer = inherited ?? createWatch(run);
    if (!inherited && run.schedule.checks!.sample) setTimer(run, this.watch, this.watch.nextRoundNs);
  }

  output(node: GuestNode, stream: 1 | 2, bytes: Uint8Array): void {
    if (this.watch.logs) capture(this.watch.logs[node.index]!, bytes);
    this.observe(node, stream === 1 ? 'stdout' : 'stderr', bytes);
  }

  assertions(node: GuestNode, bytes: Uint8Array): void {
    if (this.watch.observer.output.has(node.spec.name)) this.observe(node, 'assertions', bytes);
  }

  private observe({ index, spec, boots }: GuestNode, stream: Stream, bytes: Uint8Array): void {
    const { observer, outputBoots } = this.watch;
    const { nowNs } = this.run.state.world.timeline;
    if (outputBoots[index] !== boots) observeOutputEnd(observer, spec.name, nowNs);
    outputBoots[index] = boots;
    observeOutput(observer, spec.name, stream, bytes, nowNs);
    this.endIfFailed();
  }

  private commandIn(container: GuestNode): Command {
    const { round, final } = this.watch;
    return round?.probes.find(({ command }) => command?.container === container)?.command ?? final!;
  }

  commandOutput(container: GuestNode, stream: 1 | 2, bytes: Uint8Array): void {
    capture(this.commandIn(container)[stream === 1 ? 'stdout' : 'stderr'], bytes);
  }

  commandExited(container: GuestNode, waitStatus: number): void {
    this.commandIn(container).status = exitCode(waitStatus);
    for (const probe of this.watch.round?.probes ?? []) advanceProbe(this.run, probe);
    closeRoundIfAnswered(this.run, this.watch);
    this.endIfFailed();
  }

  runEvent(event: TimelineEvent): void {
    if (event.owner !== 'observer') return;
    const { run, watch } = this;
    if (event.step === 'socket') {
      advanceProbe(run, event.probe);
      closeRoundIfAnswered(run, watch);
    } else if (watch.timerNs !== undefined && watch.timerNs <= run.state.world.timeline.nowNs) {
      watch.timerNs = undefined;
      if (!watch.closing) runSamplingTimer(run, watch);
    }
    this.endIfFailed();
  }

  private endIfFailed(): void {
    const { failure } = this.watch.observer.findings;
    if (failure) this.run.end(failedOutcome(this.watch, failure));
  }

  private nodeNamed(name: string): GuestNode {
    const node = this.run.state.world.nodes.find(({ spec }) => spec.name === name);
    if (!node) throw new Error(`there is no node named "${name}"`);
    return node;
  }

  private async judgeEnd(): Promise<Conclusion> {
    const { run, watch } = this;
    return conclude(watch.observer, {
      ...(await askAtEnd(run, watch)),
      readLog: (name) => capturedText(watch.logs![this.nodeNamed(name).index]!),
      cutOffLogs: run.schedule.nodes.flatMap(({ name }, index) =>
        watch.logs && isCutOff(watch.logs[index]!) ? name : [],
      ),
      isDamaged: (name, path) => isFileDamaged(run, this.nodeNamed(name), path),
      readFile: (name, path) => readNodeFile(run.storage, this.nodeNamed(name), path),
    });
  }

  async conclude(): Promise<void> {
    const { state } = this.run;
    const { observer } = this.watch;
    if (this.watch.closing) return;
    this.watch.closing = true;
    const { end, details } = state.outcome!;
    const hasFailed = isFailure(state.outcome!);
    // A workload has stalled, and what the servers last said may tell why.
    if (hasFailed && (end === 'until' || end === 'standstill')) {
      details.push(...(observer.rounds.at(-1)?.nodes ?? []).flatMap(({ name }) => describeNode(observer, name)));
    }
    const conclusion = hasFailed || wasCutShort(state.outcome!) ? conclusionSoFar(observer) : await this.judgeEnd();
    // A command that was stopped with the run has not timed out.
    if (state.outcome!.end === 'stuck') return;
    state.evidence = conclusion.evidence;
    state.outcome = withConclusion(this.watch, state.outcome!, conclusion);
  }
}
