// The library: `import { run, hunt, replay } from 'weft'`. docs/library.md describes it.
export type * from './checks.js';

export type Verdict = 'passed' | 'failed' | 'inconclusive';
/** An unsigned 64-bit integer. */
export type Seed = number | bigint | string;
/** The path of a scenario file, or what such a file would hold. An object's paths start at `cwd`. */
export type ScenarioSource = string | URL | { nodes?: readonly object[]; [key: string]: unknown };

export interface CommonOptions {
  /** Where relative paths start, and where `.weft/` goes. */
  cwd?: string | URL;
  /** The folder to write. Default: a new one under `.weft/`. */
  out?: string;
  /** Aborting it stops Weft, and rejects the call with the signal's reason. */
  signal?: AbortSignal;
}

/** Each is written as the command line's option of the same name is. */
export interface RunOptions extends CommonOptions {
  seed?: Seed;
  bootSeed?: Seed;
  net?: string;
  disk?: string;
  skew?: string;
  chaos?: string | readonly string[];
  pace?: 'varied' | 'even';
  until?: string;
  startTime?: string;
  spinLimit?: string;
}

export interface HuntOptions extends RunOptions {
  /** Both ends are included: `'1..500'`, or `'1..'` for no end. Default: from a fresh seed. */
  seeds?: `${number | bigint}..${number | bigint | ''}`;
  /** Wall time: `'30s'`. */
  budget?: string;
  jobs?: number;
  /** The source of a regular expression. Only failures with such a log line count. */
  match?: string;
  keepGoing?: boolean;
  crashPoints?: boolean;
  /** False starts every seed cold. */
  snapshots?: boolean;
  /** False draws every schedule blind. */
  guide?: boolean;
  shrink?: boolean;
  junit?: string;
  /** The URL of a Redis server, through which workers try the seeds. */
  queue?: string;
}

/** They bound the search around a failure that follows a change. */
export interface ReplayOptions extends CommonOptions {
  budget?: string;
  jobs?: number;
}

export interface Result {
  /** As the command's exit status has it. */
  verdict: Verdict;
  /** What the command prints: what broke, the faults before it, and how to replay it. */
  summary: string;
  /** Weft's remarks along the way. */
  notices: string[];
  /** Throws an `AssertionError` that holds the summary, unless the verdict is `passed`. */
  assertPassed(): void;
}

export interface RunResult extends Result {
  reason: string;
  digest: string;
  seed: bigint;
  virtualTimeNs: bigint;
  faultsFired: number;
  /** The run folder. */
  folder: string;
  /** All that a node printed, across restarts. */
  readLog(node: string): string;
}

export interface ReplayResult extends RunResult {
  /** `same` and `diverged` are about the digest. The rest say what became of the run after a change. */
  finding:
    'same' | 'diverged' | 'changed' | 'still-fails' | 'fails-otherwise' | 'gone' | 'faults-did-not-fire' | 'unproven';
  /** How many runs that rests on. */
  tried: number;
  /** What differs from when the run was recorded. */
  changes: string[];
}

export interface HuntResult extends Result {
  runs: number;
  failures: number;
  inconclusive: number;
  wallMs: number;
  /** How often each kind of fault fired. */
  faultsFired: Record<string, number>;
  /** Failures grouped by cause, each with its lowest seed. */
  causes: { reason: string; count: number; seed: bigint }[];
  /** The lowest failing seed, shrunk. Its folder can be given to `replay`. */
  failure?: { folder: string; seed: bigint; reason: string };
}

/** Runs a scenario once. A failed run is a result; a bad scenario or option rejects. */
export function run(scenario: ScenarioSource, options?: RunOptions): Promise<RunResult>;
/** Tries many seeds, stops at the first failure and shrinks it. */
export function hunt(scenario: ScenarioSource, options?: HuntOptions): Promise<HuntResult>;
/** Runs a run folder again. After a change, a saved failure passes once a search around it finds nothing. */
export function replay(run: string | URL, options?: ReplayOptions): Promise<ReplayResult>;
