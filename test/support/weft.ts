// Runs Weft's real commands, each with a run folder of its own.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/base/package-path.ts';
import { type CommandOptions, type Outcome, runCommand } from './command.ts';
import { temporaryFolder } from './folders.ts';

export const WEFT = [process.execPath, packagePath('bin/weft.cjs')];
export const WEFT_EXEC = [process.execPath, packagePath('bin/weft-exec.cjs')];

export interface Result {
  verdict: 'passed' | 'failed' | 'inconclusive';
  reason?: string;
  digest: string;
  faults_fired: number;
  seed: string;
  virtual_time_ns: string;
  crossings: number;
  broker_peak_rss_bytes: number;
}

export interface Run extends Outcome {
  /** The run folder. */
  out: string;
  /** Reading it throws if the run left none. */
  readonly result: Result;
  log(nodeName: string): string;
}

export interface RunOptions extends CommandOptions {
  /** Defaults to 1. `null` passes no `--seed`. */
  seed?: number | bigint | null;
  /** More options for Weft. */
  flags?: string[];
}

/** Any `weft` command, exactly as given. */
export function weft(args: string[], options?: CommandOptions): Promise<Outcome> {
  return runCommand([...WEFT, ...args], options);
}

async function runInFolder(before: string[], after: string[], options: RunOptions): Promise<Run> {
  const { seed = 1, flags = [] } = options;
  const out = join(temporaryFolder(), 'run');
  const seedFlags = seed === null ? [] : ['--seed', `${seed}`];
  const outcome = await runCommand([...before, ...seedFlags, '--out', out, ...flags, ...after], options);
  const run = { ...outcome, out, log: (name: string) => readFileSync(join(out, 'logs', `${name}.log`), 'utf8') };
  return Object.defineProperty(run, 'result', {
    get() {
      const path = join(out, 'result.json');
      if (!existsSync(path)) throw new Error(`the run left no result.json:\n${outcome.stderr}`);
      return JSON.parse(readFileSync(path, 'utf8')) as Result;
    },
  }) as Run;
}

/** `weft-exec`, sealed from the host's network. */
export function weftExec(command: string[], options: RunOptions = {}): Promise<Run> {
  return runInFolder([...WEFT_EXEC, '--no-live'], ['--', ...command], options);
}

/** JavaScript source as a guest. */
export function weftEval(source: string, options?: RunOptions): Promise<Run> {
  return weftExec([process.execPath, '-e', source], options);
}

/** `weft run`. */
export function weftRun(scenarioPath: string, options: RunOptions = {}): Promise<Run> {
  return runInFolder([...WEFT, 'run', scenarioPath], [], options);
}

/** Writes a scenario into a temporary folder, beside the files that it uses, and returns its path. */
export function writeScenario(scenario: object, files: Record<string, string> = {}): string {
  const folder = temporaryFolder({ ...files, 'scenario.json': JSON.stringify({ name: 'test', ...scenario }) });
  return join(folder, 'scenario.json');
}
