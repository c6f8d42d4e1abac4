// Runs a command in a child process, since a broker pins its thread to one core and blocks it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { CommonOptions } from '../../types/index.d.ts';
import { UsageError, WeftError } from '../base/errors.ts';
import { EXIT } from '../base/exit-status.ts';
import { GUESTS_ONLY } from '../base/own-invocation.ts';
import { packagePath } from '../base/package-path.ts';
import { requireSupportedPlatform } from '../base/platform.ts';
import { STDIN } from '../base/read-text.ts';
import { withDashes } from '../base/words.ts';

/** These would load the host's test runner into the broker, and into guests that inherit the environment. */
const RUNNER_VARIABLES = /^(NODE_TEST_|_?TAP(JS)?(_|$)|VITEST|JEST_WORKER_ID$|TINYPOOL_)/;

export interface Answer<Printed> {
  printed: Printed & { summary: string };
  status: number;
  notices: string[];
}

const toPath = (path: string | URL) => (path instanceof URL ? fileURLToPath(path) : path);

function toFlags(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    const name = withDashes(key);
    if (value === undefined || (Array.isArray(value) && value.length === 0)) return [];
    if (typeof value === 'number' && !Number.isSafeInteger(value)) {
      throw new UsageError(`${key}: ${value} is not an exact whole number; use a bigint or a string`);
    }
    return typeof value === 'boolean' ? `--${value ? '' : 'no-'}${name}` : `--${name}=${value}`;
  });
}

/** An object goes through stdin. A path must never be taken for an option. */
function toOperand(subject: string | URL | object): { operand: string; input?: string } {
  if (typeof subject === 'string' || subject instanceof URL) return { operand: toPath(subject).replace(/^-/, './-') };
  const exact = (_: string, value: unknown) => (typeof value === 'bigint' ? `${value}` : value);
  return { operand: STDIN, input: JSON.stringify(subject, exact) };
}

export async function invoke<Printed>(
  command: string,
  subject: string | URL | object,
  { cwd, signal, ...options }: CommonOptions,
): Promise<Answer<Printed>> {
  requireSupportedPlatform();
  signal?.throwIfAborted();
  if (cwd !== undefined && !existsSync(cwd)) throw new UsageError(`cwd: ${toPath(cwd)} does not exist`);
  const { operand, input } = toOperand(subject);
  // tap's runner adds its variables inside `spawn`, whatever `env` says, so `env` the program removes them afterwards.
  const unwanted = [...GUESTS_ONLY, ...Object.keys(process.env).filter((name) => RUNNER_VARIABLES.test(name))];
  const weft = [process.execPath, packagePath('bin/weft.cjs'), command, operand, '--json', ...toFlags(options)];
  const child = spawn('/usr/bin/env', [...unwanted.flatMap((name) => ['-u', name]), ...weft], { cwd });
  // Weft need not read its input before it refuses an option.
  child.stdin.on('error', () => {}).end(input);

  const stop = () => child.kill();
  signal?.addEventListener('abort', stop);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).finally(
    () => signal?.removeEventListener('abort', stop),
  );
  signal?.throwIfAborted();

  const notices = stderr.split(/^weft: /m).flatMap((notice) => notice.trim() || []);
  const status = child.exitCode;
  if (status === EXIT.usage) throw new UsageError(notices.at(-1));
  if (status === null || status > EXIT.diverged || stdout === '') {
    throw new WeftError([`weft ${command} ended with ${child.signalCode ?? status}`, ...notices.slice(-1)].join(': '));
  }
  // A user's checker module may have printed before it.
  const printed = JSON.parse(stdout.trimEnd().split('\n').at(-1)!) as Answer<Printed>['printed'];
  return { printed, status, notices };
}
