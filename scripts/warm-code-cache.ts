// Goes through the usual paths once, so that the code cache holds them.
import { rmSync } from 'node:fs';
import { packagePath, requireFromPackage } from '../src/base/package-path.ts';
import type * as Launch from '../src/cli/launch.ts';

const OUT = ['--seed', '1', '--out', 'build/warm-up'];

async function warm(): Promise<void> {
  const { main, saveCodeCache } = requireFromPackage(packagePath('dist/launch.cjs')) as typeof Launch;
  await main(['exec', ...OUT, '--', process.execPath, '-e', 'fs.writeFileSync("/tmp/file", "text"); console.log()']);
  await main(['run', 'scenarios/faults/kill.yaml', ...OUT, '--chaos', 'latency', '--until', '2s']);
  saveCodeCache();
  rmSync('build/warm-up', { recursive: true, force: true });
}

void warm();
