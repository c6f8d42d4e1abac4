import { addInput, type Input, type TimedInput } from '../run/input/inputs.ts';
import type { Run } from '../run/run.ts';
import { later } from '../timeline/time.ts';

const LONGEST_SLEEP_MS = 60_000;

/** Holds what arrives from the host until it can be given a virtual time. */
export class Inlet {
  lastInputNs = 0n;
  private readonly arrived: Input[] = [];
  private endSleep: (() => void) | undefined;

  constructor(
    private readonly run: Run,
    private sequence: number,
    private readonly record?: (input: TimedInput) => void,
  ) {}

  /** How far the world has come, with the running guest's own clock. */
  get reachedNs(): bigint {
    const { timeline, scheduler } = this.run.state.world;
    return later(timeline.nowNs, scheduler.reachedNs);
  }

  enter(input: Input): void {
    this.arrived.push(input);
    this.wake();
  }

  /** Only between two turns: a guest in its turn may already be past any time that this could pick. */
  inject(input: Input, earliestNs = this.reachedNs + 1n): void {
    const timed = { atNs: (this.lastInputNs = later(earliestNs, this.lastInputNs)), input };
    addInput(this.run, timed, this.sequence++);
    this.record?.(timed);
  }

  injectArrivals(earliestNs = 0n): void {
    for (const input of this.arrived.splice(0)) this.inject(input, later(this.reachedNs + 1n, earliestNs));
  }

  /** Ends early when something arrives. */
  sleep(timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.wake(), Math.min(timeoutMs, LONGEST_SLEEP_MS));
      this.endSleep = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  wake(): void {
    this.endSleep?.();
  }
}
