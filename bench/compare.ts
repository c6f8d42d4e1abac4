// Runs the same programs natively and under Weft, timing whole commands.
import { type CommandOptions, runCommand, startCommand, succeeded } from '../test/support/command.ts';
import { temporaryFolder } from '../test/support/folders.ts';
import { commandNode } from '../test/support/nodes.ts';
import { freePort } from '../test/support/ports.ts';
import { allowedCpu } from '../test/support/processes.ts';
import { type Run, weftExec, weftRun, writeScenario } from '../test/support/weft.ts';
import { expectOutput, PATIENT } from './guest.ts';
import { type Figure, timeRatio } from './row.ts';

export const ONE_CORE = ['taskset', '-c', allowedCpu()];
export const LOOPBACK = '127.0.0.1';

function baselineName(through?: string[]): string {
  return through ? 'native on one core' : 'native';
}

export async function compareCommand(command: string[], options: CommandOptions = {}): Promise<Figure[]> {
  const { through, ...shared } = { ...PATIENT, cwd: temporaryFolder(), ...options };
  const simulated = succeeded(await weftExec(command, shared));
  const native = succeeded(await runCommand(command, { ...shared, through }));
  expectOutput(simulated.stdout, native.stdout);
  return [timeRatio(simulated.wallMs, native.wallMs, baselineName(through))];
}

export interface Pair {
  server(host: string, port: number): string[];
  client(host: string, port: number): string[];
  /** What the server prints once it listens. */
  ready?: RegExp;
  env?: Record<string, string>;
  /** For the native programs only. */
  through?: string[];
  serverThrough?: string[];
}

/** From the server's start to the client's end, as in a scenario with `start_after`. */
export async function runPairNatively(pair: Pair): Promise<{ wallMs: number; stdout: string }> {
  const options = { ...PATIENT, cwd: '/', env: pair.env, through: pair.through };
  const port = await freePort();
  const startedMs = performance.now();
  const server = startCommand([...(pair.serverThrough ?? []), ...pair.server(LOOPBACK, port)], options);
  try {
    await server.printed(pair.ready ?? /ready/);
    const { stdout } = succeeded(await runCommand(pair.client(LOOPBACK, port), options));
    return { wallMs: performance.now() - startedMs, stdout };
  } finally {
    server.child.kill('SIGINT');
    await server.ended;
  }
}

export async function comparePair(pair: Pair): Promise<{ figure: Figure; run: Run; nativeMs: number }> {
  const port = 7000;
  const { env = {} } = pair;
  const nodes = [
    commandNode('server', pair.server('0.0.0.0', port), { env }),
    commandNode('client', pair.client('server', port), { env, workload: true, start_after: [`server:${port}`] }),
  ];
  const run = succeeded(await weftRun(writeScenario({ nodes }), PATIENT));
  const native = await runPairNatively(pair);
  expectOutput(run.log('client'), native.stdout);
  return { figure: timeRatio(run.wallMs, native.wallMs, baselineName(pair.through)), run, nativeMs: native.wallMs };
}
