// Runs tests from Node's own suite under weft-exec, and prints those that fail.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Outcome, runCommand } from '../test/support/command.ts';
import { temporaryFolder } from '../test/support/folders.ts';
import { mapParallel } from '../test/support/parallel.ts';
import { weftExec } from '../test/support/weft.ts';

const USAGE = `usage: npm run node-suite -- SUITE [FILTER...] [options]
  SUITE           the root of Node's source tree
  FILTER          keeps the tests of test/parallel whose name contains it, such as test-worker-
  --list FILE     keeps the tests that the file names, one to a line
  --native        runs them without Weft
  --jobs N        how many at once
  --timeout S     seconds for each test (default 60)
  --seed N        default 1
  --node PATH     the Node to test (default: this one)
  --logs DIR      keeps the output of each failure there, and their names in failed.txt`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    list: { type: 'string' },
    native: { type: 'boolean', default: false },
    jobs: { type: 'string', default: `${availableParallelism()}` },
    timeout: { type: 'string', default: '60' },
    seed: { type: 'string', default: '1' },
    node: { type: 'string', default: process.execPath },
    logs: { type: 'string' },
    isolated: { type: 'boolean', default: false },
  },
});

/** Some tests dial public addresses and expect no answer, so this script runs again where there is only loopback. */
function runIsolated(): number {
  const unshare = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  const again = [process.execPath, ...process.argv.slice(1), '--isolated'];
  const withLoopback = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const { status, error } = spawnSync('unshare', [...unshare, ...withLoopback, ...again], { stdio: 'inherit' });
  if (error) throw error;
  return status ?? 1;
}

function chooseTests(folder: string, filters: string[]): string[] {
  const names = options.list ? readFileSync(options.list, 'utf8').split('\n') : readdirSync(folder).sort();
  return names
    .filter((name) => /^test-.*\.m?js$/.test(name))
    .filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
}

async function runTest(suite: string, name: string, serial: number): Promise<Outcome> {
  const path = join(suite, 'test/parallel', name);
  const flags = /^\/\/ Flags:(.*)$/m.exec(readFileSync(path, 'utf8'))?.[1]?.trim().split(/\s+/) ?? [];
  const command = [options.node, ...flags, path];
  const scratch = temporaryFolder();
  const env = { NODE_TEST_DIR: scratch, TEST_SERIAL_ID: `${serial}`, NODE_SKIP_FLAG_CHECK: '1' };
  const settings = { cwd: suite, env, timeoutMs: Number(options.timeout) * 1000, seed: BigInt(options.seed) };
  const outcome = await (options.native ? runCommand(command, settings) : weftExec(command, settings));
  rmSync(scratch, { recursive: true, force: true });
  return outcome;
}

async function runSuite(suite: string, filters: string[]): Promise<number> {
  const tests = chooseTests(join(suite, 'test/parallel'), filters);
  const failed: string[] = [];
  let skipped = 0;
  if (options.logs) mkdirSync(options.logs, { recursive: true });

  const judge = async ([serial, name]: [number, string]) => {
    const { status, signal, timedOut, stdout, stderr } = await runTest(suite, name, serial);
    if (status === 0 && /^1\.\.0 # Skipped/m.test(stdout)) skipped++;
    if (status === 0) return;
    failed.push(name);
    console.log(`${name}: ${timedOut ? 'timed out' : `ended with ${status ?? signal}`}`);
    if (options.logs) writeFileSync(join(options.logs, `${name}.log`), stdout + stderr);
  };
  await mapParallel([...tests.entries()], judge, Number(options.jobs));

  if (options.logs) writeFileSync(join(options.logs, 'failed.txt'), failed.sort().join('\n'));
  console.log(`${tests.length - failed.length} of ${tests.length} passed, of which ${skipped} skipped themselves`);
  return failed.length === 0 && tests.length > 0 ? 0 : 1;
}

const [suite, ...filters] = positionals;
if (suite === undefined) {
  console.error(USAGE);
  process.exitCode = 2;
} else if (options.isolated) void runSuite(resolve(suite), filters).then((status) => (process.exitCode = status));
else process.exitCode = runIsolated();
