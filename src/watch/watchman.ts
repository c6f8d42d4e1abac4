// The built-in checks' place in a run. They judge only what follows a fault.
import type { Firing } from '../faults/stage.ts';
import { isFailure, wasCutShort } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { digestText } from '../timeline/digest.ts';
import { NEVER } from '../timeline/time.ts';
import type { GuestNode, TimelineEvent } from '../world.ts';
import { judgeAftermath } from './aftermath.ts';
import { type Alarm, faultsIn, isOn, outcomeOf } from './alarm.ts';
import { judgeStreak } from './retry-storm.ts';
import { judgeShutdown } from './shutdown.ts';
import { SPIN_NS, SpinWatch } from './spin.ts';
import type { Twins } from './twin.ts';

export class Watchman implements Extension {
  private run!: Run;
  private readonly spins = new SpinWatch(SPIN_NS);
  /** The world is held while the twin says whether this storm is a habit. */
  private storm: Alarm | undefined;

  constructor(private readonly twins: Twins) {}

  attach(run: Run): void {
    this.run = run;
  }

  /** A twin would lack what came from outside. Under `weft-exec` the guest's own status is the verdict. */
  private watches(check: Alarm['check']): boolean {
    const { run } = this;
    return isOn(run, check) && !run.setup.attached && run.state.visitedBytes === 0 && faultsIn(run).length > 0;
  }

  private async outcomeUnlessHabit(alarm: Alarm) {
    const { run } = this;
    const { excused } = run.state.watch;
    if (excused.has(alarm.gist)) return undefined;
    excused.add(alarm.gist);
    return (await this.twins.of(run.schedule)).habits.has(alarm.gist) ? undefined : outcomeOf(run, alarm);
  }

  graceEnded(firing: Firing, node: GuestNode): void {
    const alarm = this.watches('shutdown') ? judgeShutdown(this.run, firing, node) : undefined;
    const outcome = alarm && outcomeOf(this.run, alarm);
    if (outcome) this.run.end(outcome);
  }

  runEvent(event: TimelineEvent): void {
    if (event.owner !== 'streak' || this.run.state.outcome || !this.watches('retry_storm')) return;
    const alarm = judgeStreak(this.run.state.world, event.attempts);
    if (alarm && alarm.sinceNs >= faultsIn(this.run)[0]!.atNs && !this.run.state.watch.excused.has(alarm.gist)) {
      this.storm = alarm;
    }
  }

  limitNs(): bigint {
    return this.storm ? 0n : NEVER;
  }

  async standstill(): Promise<boolean> {
    const { storm } = this;
    if (!storm) return false;
    const outcome = await this.outcomeUnlessHabit(storm);
    this.storm = undefined;
    if (outcome) this.run.end(outcome);
    return true;
  }

  /** Where a spin is cut off depends on the host, so the digest is that of the run up to its first fault. */
  private async spinOutcome(alarms: Alarm[]) {
    for (const alarm of alarms) {
      const outcome = await this.outcomeUnlessHabit(alarm);
      if (outcome) return { ...outcome, digest: this.run.faults.firings.find(({ digest }) => digest)?.digest };
    }
    return undefined;
  }

  async look(): Promise<void> {
    const { run } = this;
    if (run.faults.firings.length === 0) return;
    const alarms = this.spins.look(run);
    const outcome = alarms.length > 0 && this.watches('spin') ? await this.spinOutcome(alarms) : undefined;
    if (outcome) run.abandon(outcome);
  }

  async conclude(): Promise<void> {
    const { run } = this;
    const { state } = run;
    const ended = run.outcome;
    // A stall that a spin explains is that spin.
    const spin =
      this.watches('spin') && ended.end !== 'check' ? await this.spinOutcome(this.spins.parked(run)) : undefined;
    if (spin) state.outcome = spin;
    else if (!isFailure(ended) && !wasCutShort(ended) && (this.watches('leak') || this.watches('retry_storm'))) {
      state.outcome = { ...ended, digest: digestText(state.world.digest), endNs: state.world.digest.lastNs };
      for (const alarm of await judgeAftermath(run, (waitNs) => this.twins.of(run.schedule, waitNs))) {
        if (!isFailure(run.outcome)) state.outcome = { ...run.outcome, ...outcomeOf(run, alarm) };
      }
    }
    if (state.watch.open.length > 0) {
      state.outcome = { ...run.outcome, open: [...(run.outcome.open ?? []), ...state.watch.open] };
    }
  }
}
