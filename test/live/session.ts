import { join } from 'node:path';
import { runCommand, startCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { WEFT, weft } from '../support/weft.ts';

/** Starts `weft COMMAND`, with stdin left open. */
export function startLive([command, ...args]: string[]) {
  const out = join(temporaryFolder(), 'run');
  return { out, ...startCommand([...WEFT, command, '--seed', '1', '--out', out, ...args], { input: null }) };
}

export async function curl(port: number, path = '/'): Promise<string> {
  return succeeded(await runCommand(['curl', '-sS', '--noproxy', '*', `127.0.0.1:${port}${path}`])).stdout;
}

/** `same` if the digest is. */
export async function replayFinding(out: string, ...flags: string[]): Promise<string> {
  const { stdout } = await weft(['replay', out, '--json', '--out', join(temporaryFolder(), 'replay'), ...flags]);
  return JSON.parse(stdout).finding;
}
