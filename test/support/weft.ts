// Runs Weft's real commands, each with a run folder of its own.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/base/package-path.ts';
import type { ResultFile } from '../../src/folder/format.ts';
import type { huntToFile } from '../../src/hunt/hunt.ts';
import { type CommandOptions, type Outcome, runCommand } from './command.ts';
import { readJson, temporaryFolder } from './folders.ts';

export const WEFT = [process.execPath, packagePath('bin/weft.cjs')];
export const WEFT_EXEC = [process.execPath, packagePath('bin/weft-exec.cjs')];

export interface Run extends Outcome {
  /** The run folder. */
  out: string;
  /** Reading it throws if the run left none. */
  readonly result: ResultFile;
  log(nodeName: string): string;
}

type HuntSummary = ReturnType<typeof huntToFile>;

interface Hunt extends Outcome {
  /** The hunt's folder. */
  out: string;
  /** Its hunt.json, unless it was refused. */
  summary?: HuntSummary;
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
      if (!existsSync(join(out, 'result.json'))) throw new Error(`the run left no result.json:\n${outcome.stderr}`);
      return readJson<ResultFile>(out, 'result.json');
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

/** `weft hunt`, from seed 1 unless other seeds are given. */
export async function weftHunt(args: string[], options?: CommandOptions): Promise<Hunt> {
  const out = join(temporaryFolder(), 'hunt');
  const seeds = args.some((word) => /^--seeds?$/.test(word)) ? [] : ['--seeds', '1..'];
  const outcome = await weft(['hunt', '--out', out, ...seeds, ...args], { cwd: temporaryFolder(), ...options });
  const summary = existsSync(join(out, 'hunt.json')) ? readJson<HuntSummary>(out, 'hunt.json') : undefined;
  return { ...outcome, out, summary };
}

/** `weft replay`. */
export function weftReplay(path: string, options: Omit<RunOptions, 'seed'> = {}): Promise<Outcome> {
  return weft(['replay', path, '--out', join(temporaryFolder(), 'replay'), ...(options.flags ?? [])], options);
}

/** Writes a scenario into a temporary folder, beside the files that it uses, and returns its path. */
export function writeScenario(scenario: object, files: Record<string, string> = {}): string {
  const folder = temporaryFolder({ ...files, 'scenario.json': JSON.stringify({ name: 'test', ...scenario }) });
  return join(folder, 'scenario.json');
}
