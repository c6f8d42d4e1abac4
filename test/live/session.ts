import { join } from 'node:path';
import { runCommand, startCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { WEFT, weftReplay } from '../support/weft.ts';

/** Starts `weft COMMAND`, with stdin left open. */
export function startLive([command, ...args]: string[]) {
  const out = join(temporaryFolder(), 'run');
  return { out, ...startCommand([...WEFT, command, '--seed', '1', '--out', out, ...args], { input: null }) };
}

export async function curl(port: number, path = '/', ...flags: string[]): Promise<string> {
  return succeeded(await runCommand(['curl', '-sS', '--noproxy', '*', ...flags, `127.0.0.1:${port}${path}`])).stdout;
}

/** What a replay finds: `same` when it ends with the recorded digest. */
export async function replayFinding(out: string, ...flags: string[]): Promise<string> {
  const { stdout } = await weftReplay(out, { flags: ['--json', ...flags] });
  return JSON.parse(stdout).finding;
}
