import { requireFromPackage } from './package-path.ts';

/** Runs one of the user's own programs. The status is null if there is no such program. */
export function runTool([program, ...args]: string[]): { status: number | null; stdout: string; stderr: string } {
  const { spawnSync } = requireFromPackage('node:child_process') as typeof import('node:child_process');
  const { status, stdout, stderr } = spawnSync(program!, args, { encoding: 'utf8', maxBuffer: Infinity });
  return { status, stdout: stdout ?? '', stderr: stderr ?? '' };
}
