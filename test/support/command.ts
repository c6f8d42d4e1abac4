import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';

export interface CommandOptions {
  cwd?: string;
  /** On top of the caller's environment. */
  env?: Record<string, string>;
  /** Written to stdin, which is then closed. `null` leaves it open. */
  input?: string | Uint8Array | null;
  /** A guard against hangs, never an assertion about speed. */
  timeoutMs?: number;
  /** A command to run it through, such as `['taskset', '-c', '0']`. */
  through?: string[];
}

export interface Outcome {
  status: number | null;
  signal: NodeJS.Signals | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
  wallMs: number;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  ended: Promise<Outcome>;
  /** Resolves with the first match in all that it has printed, and rejects if it ends without one. */
  printed(pattern: RegExp, stream?: 'stdout' | 'stderr'): Promise<RegExpExecArray>;
}

const DEFAULT_TIMEOUT_MS = 120_000;

// These would turn a child into a test worker, or double its start-up time.
const UNWANTED_VARIABLES = /^(NODE_EXTRA_CA_CERTS|NODE_OPTIONS|NODE_TEST_CONTEXT|TAP_.*)$/;

function killGroup(leaderPid: number | undefined): void {
  try {
    if (leaderPid !== undefined) process.kill(-leaderPid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** Starts a command in a process group of its own, all of which is killed at the timeout. */
export function startCommand(command: string[], options: CommandOptions = {}): Running {
  const [program, ...args] = [...(options.through ?? []), ...command];
  const inherited = Object.entries(process.env).filter(([name]) => !UNWANTED_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), ...options.env };
  const startedMs = performance.now();
  const child = spawn(program!, args, { cwd: options.cwd, env, detached: true });

  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  // A command need not read its input.
  child.stdin.on('error', () => {});
  if (options.input !== null) child.stdin.end(options.input);

  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    killGroup(child.pid);
    // A descendant that left the group could hold these open for ever.
    child.stdout.destroy();
    child.stderr.destroy();
  }, options.timeoutMs ?? DEFAULT_TIMEOUT_MS);

  const ended = new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (status, signal) => {
      resolve({ status, signal, timedOut, ...output, wallMs: performance.now() - startedMs });
    });
  }).finally(() => clearTimeout(timer));

  const printed: Running['printed'] = (pattern, stream = 'stdout') =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output[stream]);
        if (match) resolve(match);
      };
      look();
      child[stream].on('data', look);
      ended.then(() => reject(new Error(`${program} ended without printing ${pattern}:\n${output.stderr}`)), reject);
    });

  return { child, ended, printed };
}

export function runCommand(command: string[], options?: CommandOptions): Promise<Outcome> {
  return startCommand(command, options).ended;
}

/** Throws, showing what it printed, unless the command exited with 0. */
export function succeeded<Ended extends Outcome>(outcome: Ended): Ended {
  if (outcome.status === 0) return outcome;
  const end = outcome.timedOut ? 'timed out' : `ended with ${outcome.status ?? outcome.signal}`;
  throw new Error(`the command ${end}\n${outcome.stdout.slice(-2000)}${outcome.stderr.slice(-4000)}`);
}
