import { basename, resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { DEFAULT_DISK_MODEL, DEFAULT_SPIN_LIMIT_NS } from '../spec/defaults.ts';
import type { NodeSpec, Scenario } from '../spec/scenario.ts';
import { applyOptions, type RunOptions } from './options.ts';

/** The one-node scenario behind `weft-exec`. The command is kept byte for byte. */
export function scenarioFromCommand(command: string[], cwd: string, options: RunOptions): Scenario {
  const [program, ...args] = command;
  if (!program) throw new UsageError('no command to run; put it after "--", as in: weft-exec -- node app.js');
  const node: NodeSpec = {
    id: 0,
    name: 'node0',
    program,
    args,
    env: {},
    cwd: resolve(cwd),
    workload: true,
    startAfter: [],
    skewNs: 0n,
    disk: { model: DEFAULT_DISK_MODEL },
  };
  const scenario: Scenario = {
    name: basename(program) || program,
    threadOrder: 0,
    pace: 'varied',
    spinLimitNs: DEFAULT_SPIN_LIMIT_NS,
    inheritEnv: true,
    nodes: [node],
    network: { loopback: true },
    hosts: {},
    volumes: [],
    writeThrough: [],
    events: [],
  };
  return applyOptions(scenario, options, cwd);
}
