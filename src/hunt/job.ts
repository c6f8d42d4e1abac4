// A hunter in a process of its own, and so on a core of its own.
import type { ChildProcess } from 'node:child_process';
import { childProcess } from '../base/builtins.ts';
import { UsageError, WeftError } from '../base/errors.ts';
import { packagePath } from '../base/package-path.ts';
import { releaseCore } from '../host/addon.ts';
import { type HuntPlan, type SeedReport, stuckReport, type Trial } from './plan.ts';
import type { Found, ShrinkLimits, Shrunk } from './shrink.ts';
import type { Survey } from './survey.ts';

export type ToJob =
  | { plan: HuntPlan }
  | { trial: Trial; slowestMs: number }
  | { survey: true }
  | { shrink: Found; budgetMs: number }
  | { giveUp: true };
type Answer = SeedReport | Survey | Shrunk;
export type FromJob = { report: Answer } | { notice: string } | { error: string; usage: boolean };

/** A user's checker can keep a job from hearing anything. */
const DEAF_MS = 2000;

export class Job {
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;
  private pending: { resolve(report?: Answer): void; reject(error: Error): void } | undefined;
  /** The seed that it is trying. */
  seed: bigint | undefined;
  /** When it began that, unless it has ended it. */
  startMs: number | undefined;

  constructor(plan: HuntPlan, notice: (text: string) => void) {
    releaseCore();
    // Its own process group keeps Ctrl-C from it, so that the hunt decides how to stop.
    this.child = childProcess().fork(packagePath('bin/weft.cjs'), ['hunt-job'], {
      serialization: 'advanced',
      execArgv: [],
      detached: true,
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    this.exited = new Promise((resolve) => this.child.once('exit', resolve));
    this.child.on('error', (error) => this.pending?.reject(error));
    this.child.on('exit', (status, signal) =>
      this.pending?.reject(new WeftError(`a job ended with ${signal ?? status} on ${this.task}`)),
    );
    this.child.on('message', (message: FromJob) => {
      if ('notice' in message) notice(message.notice);
      else if ('report' in message) this.pending?.resolve(message.report);
      else {
        this.pending?.reject(
          message.usage ? new UsageError(message.error) : new WeftError(`${this.task}: ${message.error}`),
        );
      }
    });
    this.child.send({ plan } satisfies ToJob);
  }

  private get task(): string {
    return this.seed === undefined ? 'the run without faults' : `seed ${this.seed}`;
  }

  /** Starts a job for one question. */
  static async once<Answer>(plan: HuntPlan, ask: (job: Job) => Promise<Answer | undefined>): Promise<Answer> {
    const job = new Job(plan, () => {});
    return (await ask(job).finally(() => job.stop()))!;
  }

  private ask(message: ToJob): Promise<Answer | undefined> {
    if (!this.child.connected) return Promise.resolve(undefined);
    this.child.send(message);
    return new Promise((resolve, reject) => (this.pending = { resolve, reject }));
  }

  /** Undefined if the job is stopped first. */
  async try(trial: Trial, slowestMs = 0): Promise<SeedReport | undefined> {
    this.seed = trial.seed;
    this.startMs = performance.now();
    return (await this.ask({ trial, slowestMs }).finally(() => (this.startMs = undefined))) as SeedReport | undefined;
  }

  /** Has the trial in hand reported as stuck. */
  giveUp(): void {
    const { pending, seed } = this;
    if (this.child.connected) this.child.send({ giveUp: true } satisfies ToJob);
    setTimeout(
      () => pending?.resolve(stuckReport(seed!, 'outside its guests, as in a checker module that never returns')),
      DEAF_MS,
    ).unref();
  }

  /** Aborting has it answer with what it has. Undefined if the job has been stopped. */
  shrink(found: Found, { budgetMs, signal }: ShrinkLimits): Promise<Shrunk | undefined> {
    const giveUp = () => this.child.connected && this.child.send({ giveUp: true } satisfies ToJob);
    signal?.addEventListener('abort', giveUp);
    const shrunk = this.ask({ shrink: found, budgetMs: signal?.aborted ? 0 : budgetMs }) as Promise<Shrunk | undefined>;
    return shrunk.finally(() => signal?.removeEventListener('abort', giveUp));
  }

  survey(): Promise<Survey | undefined> {
    return this.ask({ survey: true }) as Promise<Survey | undefined>;
  }

  stop(): Promise<unknown> {
    this.pending?.resolve();
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), DEAF_MS);
    return this.exited.finally(() => clearTimeout(timer));
  }
}
