import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { wireHeader } from './wire-header.ts';

function runOrExit(program: string, ...args: string[]): void {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (status === 0) return;
  process.stderr.write(stdout + stderr);
  process.exit(1);
}

export function buildNative(): void {
  const missing = ['cmake', 'make', 'g++'].filter((tool) => spawnSync(tool, ['--version']).error);
  if (missing.length > 0) {
    console.error(`Building Weft needs ${missing.join(' and ')}. On Debian: apt install ${missing.join(' ')}`);
    process.exit(1);
  }

  // Rewriting an unchanged header would recompile everything.
  const path = 'build/generated/wire.h';
  const header = wireHeader();
  mkdirSync('build/generated', { recursive: true });
  if (!existsSync(path) || readFileSync(path, 'utf8') !== header) writeFileSync(path, header);

  if (!existsSync('build/native/CMakeCache.txt')) {
    runOrExit('node_modules/.bin/cmake-js', 'configure', '--out', 'build/native');
  }
  runOrExit('cmake', '--build', 'build/native', '--parallel');
}
