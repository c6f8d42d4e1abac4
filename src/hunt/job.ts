// A hunter in a process of its own, and so on a core of its own.
import { type ChildProcess, fork } from 'node:child_process';
import { UsageError, WeftError } from '../base/errors.ts';
import { packagePath } from '../base/package-path.ts';
import { Hunter } from './hunter.ts';
import type { HuntPlan, SeedReport } from './plan.ts';

type ToJob = { plan: HuntPlan } | { seed: bigint };
type FromJob = { report: SeedReport } | { notice: string } | { error: string; usage: boolean };

export class Job {
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;
  private pending: { resolve(report?: SeedReport): void; reject(error: Error): void } | undefined;
  /** The seed that it is trying. */
  seed: bigint | undefined;

  constructor(plan: HuntPlan, notice: (text: string) => void) {
    // Its own process group keeps Ctrl-C from it, so that the hunt decides how to stop.
    this.child = fork(packagePath('bin/weft.cjs'), ['hunt-job'], {
      serialization: 'advanced',
      execArgv: [],
      detached: true,
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    this.exited = new Promise((resolve) => this.child.once('exit', resolve));
    this.child.on('error', (error) => this.pending?.reject(error));
    this.child.on('exit', (status, signal) =>
      this.pending?.reject(new WeftError(`a job ended with ${signal ?? status} on seed ${this.seed}`)),
    );
    this.child.on('message', (message: FromJob) => {
      if ('notice' in message) notice(message.notice);
      else if ('report' in message) this.pending?.resolve(message.report);
      else
        this.pending?.reject(
          message.usage ? new UsageError(message.error) : new WeftError(`seed ${this.seed}: ${message.error}`),
        );
    });
    this.child.send({ plan } satisfies ToJob);
  }

  /** Undefined if the job is stopped first. */
  try(seed: bigint): Promise<SeedReport | undefined> {
    this.seed = seed;
    if (!this.child.connected) return Promise.resolve(undefined);
    this.child.send({ seed } satisfies ToJob);
    return new Promise((resolve, reject) => (this.pending = { resolve, reject }));
  }

  stop(): Promise<unknown> {
    this.pending?.resolve();
    if (this.child.connected) this.child.disconnect();
    return this.exited;
  }
}

/** The other end. It exits when the hunt lets go of it, however that happens. */
export function serveAsJob(): void {
  const send = (message: FromJob) => process.connected && process.send!(message, undefined, {}, () => {});
  let hunter: Hunter;
  process.on('disconnect', () => process.exit());
  process.on('message', (message: ToJob) => {
    if ('plan' in message) hunter = new Hunter(message.plan, (notice) => send({ notice }));
    else {
      hunter.try(message.seed).then(
        (report) => send({ report }),
        (error: Error) => {
          const expected = error instanceof UsageError || error instanceof WeftError;
          send({ error: expected ? error.message : error.stack!, usage: error instanceof UsageError });
        },
      );
    }
  });
}
