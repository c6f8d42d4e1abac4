// Starting, stopping and pausing a whole node.
import { EACCES, ENOENT, ENOEXEC, ENOTDIR } from '../base/errno.ts';
import { toBytePath } from '../disk/path-text.ts';
import { setNodeUp } from '../net/network.ts';
import { record, RECORD_KINDS } from '../timeline/digest.ts';
import type { GuestNode, Kernel } from '../world.ts';
import { CallFailure } from './call.ts';
import { openStream } from './descriptors/console.ts';
import { O_RDONLY, O_RDWR } from './descriptors/flags.ts';
import { install } from './descriptors/table.ts';
import { runProgram } from './exec/exec.ts';
import { findProgram, type Program } from './exec/program.ts';
import { createFileContext } from './files/context.ts';
import { openDevice } from './machine/devices.ts';
import { createProcess } from './process/create.ts';
import { type Process, spacesOf } from './process/process.ts';
import { attend, dequeue } from './scheduling/run-queue.ts';

/** Searches as `execvp` does. A number is the errno. */
function searchPath(kernel: Kernel, process: Process, argv: string[], searched: string): Program | number {
  const name = argv[0]!;
  let errno = ENOENT;
  for (const path of name.includes('/') ? [name] : searched.split(':').map((folder) => `${folder || '.'}/${name}`)) {
    try {
      return findProgram(kernel, process, path, argv);
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      if (error.errno !== ENOENT && error.errno !== ENOTDIR) errno = error.errno;
      if (errno !== ENOENT && errno !== EACCES) break;
    }
  }
  return errno;
}

function whyNotStarted(errno: number, program: string): string {
  if (errno === ENOENT) {
    return program.includes('/') ? 'no such file, or its interpreter is missing' : 'not found on PATH';
  }
  if (errno === EACCES) return 'it is not an executable file';
  return errno === ENOEXEC ? 'it is neither an x86-64 program nor a script with a #! line' : `errno ${errno}`;
}

/** Returns why it cannot be run, if it cannot. */
function prepare(kernel: Kernel, node: GuestNode, argv: string[], variables: Record<string, string>) {
  const { cwd } = node.spec;
  const files = createFileContext(kernel, node, toBytePath(cwd));
  if (!files) return `its working directory ${cwd} does not exist`;
  const process = createProcess(kernel.world, node, files);
  const found = searchPath(kernel, process, argv.map(toBytePath), toBytePath(variables.PATH ?? ''));
  const environment = Object.entries(variables).map(([name, value]) => toBytePath(`${name}=${value}`));
  if (typeof found !== 'number') return { process, run: () => runProgram(kernel, process, found, environment, 0n) };
  node.processes.delete(process.pid);
  return `cannot run ${argv[0]}: ${whyNotStarted(found, argv[0]!)}`;
}

/** Returns why the node's program could not be started, if it could not. */
export function startNode(kernel: Kernel, node: GuestNode, variables: Record<string, string>): string | undefined {
  const { world } = kernel;
  const prepared = prepare(kernel, node, [node.spec.program, ...node.spec.args], variables);
  if (typeof prepared === 'string') return prepared;
  const { process } = prepared;
  node.boots++;
  node.main = process;
  setNodeUp(world.network, node.index, true);
  install(process, world.console.attached ? openStream(world, node, 0) : openDevice(world, 'null', O_RDONLY), false);
  for (const stream of [1, 2] as const) install(process, openStream(world, node, stream), false);
  for (const { fd } of world.console.inherited) install(process, openStream(world, node, fd), false, fd);
  record(world.digest, world.timeline.nowNs, node.index, process.pid, RECORD_KINDS.start);
  prepared.run();
  return undefined;
}

/** One more process in a running node, whose output goes nowhere. Text says why it could not be started. */
export function startBeside(kernel: Kernel, node: GuestNode, argv: string[], variables: Record<string, string>) {
  const prepared = prepare(kernel, node, argv, variables);
  if (typeof prepared === 'string') return prepared;
  for (let fd = 0; fd < 3; fd++) install(prepared.process, openDevice(kernel.world, 'null', O_RDWR), false);
  prepared.run();
  return prepared.process;
}

export function setPaused({ world }: Kernel, node: GuestNode, paused: boolean): void {
  node.paused = paused;
  for (const space of spacesOf(node)) (paused ? dequeue : attend)(world, space);
}
