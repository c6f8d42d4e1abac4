// Compiles the tests and runs them. Arguments keep only the files whose path contains one of them.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { bundleOptions } from './bundle-options.ts';

const filters = process.argv.slice(2);
const tests = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.test.ts') && !path.includes('node_modules'))
  .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
  .sort();
if (tests.length === 0) throw new Error(`no test file matches ${filters.join(' or ')}`);

rmSync('build/test', { recursive: true, force: true });
buildSync({
  ...bundleOptions,
  entryPoints: tests.map((path) => `test/${path}`),
  packages: 'external',
  outbase: 'test',
  outdir: 'build/test',
  sourcemap: 'inline',
});

// tap's own runner would put NODE_OPTIONS into every child, and so into guests.
const compiled = tests.map((path) => `build/test/${path.replace(/\.ts$/, '.cjs')}`);
const runner = ['--enable-source-maps', '--test', '--test-concurrency=2', '--test-reporter=spec'];
// Each command that a test runs has a timeout of its own, so tap's 30 seconds for a whole file are switched off.
const env = { ...process.env, TAP_TIMEOUT: '0', WEFT_CHECK_HINTS: '1' };
process.exitCode = spawnSync(process.execPath, [...runner, ...compiled], { stdio: 'inherit', env }).status ?? 1;
