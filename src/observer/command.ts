// Commands on the observer's machine. Each is a container of its own there: it ends with its first process.
import { type Capture, createCapture } from '../base/capture.ts';
import { UsageError } from '../base/errors.ts';
import { startNode } from '../kernel/node.ts';
import { endAllProcesses } from '../kernel/process/exit.ts';
import { environmentOf } from '../run/environment.ts';
import type { Run } from '../run/run.ts';
import { firstPid } from '../run/state.ts';
import { trustVariables } from '../run/trust.ts';
import type { NodeSpec } from '../spec/scenario.ts';
import type { GuestNode } from '../world.ts';

export interface Command {
  container: GuestNode;
  stdout: Capture;
  stderr: Capture;
  /** As a shell reports it. Absent while it runs, and if it had to be stopped. */
  status?: number;
}

/** It has the working directory and the variables of the node that it is about. */
export function startCommand(run: Run, [program, ...args]: string[], about: GuestNode): Command {
  const machine = run.state.observerMachine!;
  // The folders and the PATH of a container mean nothing on the observer's machine.
  const isPlain = ({ image, mounts }: NodeSpec) => !image && !mounts;
  const like = [about.spec, ...run.schedule.nodes].find(isPlain) ?? { ...machine.spec, cwd: '/', env: {} };
  const container: GuestNode = {
    ...machine,
    spec: { ...machine.spec, program: program!, args, cwd: like.cwd },
    boots: machine.boots++,
    lastPid: firstPid(machine.index + about.index),
    processes: new Map(),
    segments: new Map(),
  };
  const problem = startNode(run.kernel, container, {
    ...trustVariables(run.schedule),
    ...environmentOf(like, run.setup.environment),
  });
  if (problem) throw new UsageError(`checks: ${problem}`);
  return { container, stdout: createCapture(), stderr: createCapture() };
}

export function stopCommand(run: Run, { container }: Command): void {
  if (container.main) endAllProcesses(run.kernel, container, false);
}
