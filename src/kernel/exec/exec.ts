// An exec is a fresh shim on the host, which the broker fills with the program. No guest code runs outside one.
import { basename } from 'node:path';
import { E2BIG } from '../../base/errno.ts';
import { PAGE_BYTES } from '../../base/pages.ts';
import { drawInteger } from '../../timeline/fate.ts';
import { INTERPRETER_BASE, PROGRAM_BASE, STACK_SIZE_BYTES } from '../../wire/layout.ts';
import type { Kernel } from '../../world.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { closeFd } from '../descriptors/table.ts';
import { AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW } from '../files/constants.ts';
import { readLong } from '../integers.ts';
import { resetForExec } from '../machine/settings.ts';
import { programLinkedAt } from '../machine/user-path.ts';
import { createSpace, createThread, drawForProcess, sendKeys } from '../process/create.ts';
import { leaveSpace } from '../process/exit.ts';
import type { Process } from '../process/process.ts';
import { enqueue } from '../scheduling/run-queue.ts';
import { SIG_IGN } from '../signals/numbers.ts';
import { dropPosixTimers } from '../timers/signal-timers.ts';
import { mapElf, PROGRAM_HEADER_BYTES } from './elf.ts';
import { findProgram, type Program } from './program.ts';
import { NODE_PROGRAM, withPreload } from './seeded-random.ts';
import { AT, buildStack } from './stack.ts';

const ARGUMENTS_LIMIT_BYTES = STACK_SIZE_BYTES / 4;
const ARGUMENT_LIMIT_BYTES = 32 * PAGE_BYTES;

/**
 * These runtimes start their compiler and collector threads first. Those must run as soon as they are woken, because
 * the thread that woke them may go on for seconds without a call, in code that they were to optimise.
 */
const JIT_RUNTIMES = [NODE_PROGRAM, /^(deno|bun|java)$/];
const HELPER_THREADS = 6;

export function runProgram(kernel: Kernel, process: Process, program: Program, environment: string[], mask: bigint) {
  const { world } = kernel;
  const { elf, interpreter, argv, path } = program;
  leaveSpace(kernel, process);
  process.slots.forEach((slot, fd) => slot?.closeOnExec && closeFd(kernel, process, fd));
  for (const [signal, { handler }] of process.signalActions) {
    if (handler !== SIG_IGN) process.signalActions.delete(signal);
  }
  dropPosixTimers(process);
  resetForExec(process.settings, path);
  Object.assign(process, { executable: elf.file.path, environment, execs: process.execs + 1 });

  const space = createSpace(world, process);
  createThread(process, space, process.pid, mask);
  const link = kernel.outside.guests.spawn(space.id);
  const base = mapElf(link, elf, PROGRAM_BASE);
  const interpreterBase = interpreter ? mapElf(link, interpreter, INTERPRETER_BASE) : 0;
  const draw = drawForProcess(world, process, 'canary');
  const { real, effective } = process.settings.ids;
  // No vDSO is named, so libc makes real syscalls for its clocks.
  const stack = buildStack(link, argv, withPreload(world, elf.file.path, argv, environment), [
    [AT.PHDR, base + elf.headersAddress],
    [AT.PHENT, PROGRAM_HEADER_BYTES],
    [AT.PHNUM, elf.headerCount],
    [AT.PAGESZ, PAGE_BYTES],
    [AT.BASE, interpreterBase],
    [AT.ENTRY, base + elf.entry],
    [AT.UID, real.uid],
    [AT.EUID, effective.uid],
    [AT.GID, real.gid],
    [AT.EGID, effective.gid],
    [AT.CLKTCK, 100],
    [AT.SECURE, 0],
    [AT.EXECFN, path],
    [AT.PLATFORM, 'x86_64'],
    [AT.RANDOM, String.fromCharCode(...Array.from({ length: 16 }, () => drawInteger(draw, 256)))],
  ]);
  process.argumentArea = stack.argumentArea;
  link.clock(process.node.clock);
  sendKeys(kernel, space);
  const helperCount = JIT_RUNTIMES.some((name) => name.test(basename(elf.file.path))) ? HELPER_THREADS : 0;
  link.start(
    process.pid,
    interpreter ? interpreterBase + interpreter.entry : base + elf.entry,
    stack.pointer,
    helperCount,
  );
  enqueue(world, space);
}

function loadStrings(call: Call, address: number, budget: { leftBytes: number }): string[] {
  const pointers: number[] = [];
  for (let pointer; address && (pointer = readLong(call.load(address + pointers.length * 8, 8), 0));) {
    if (pointers.push(pointer) * 8 > budget.leftBytes) fail(E2BIG);
  }
  return pointers.map((pointer) => {
    const string = call.loadString(pointer);
    budget.leftBytes -= string.length + 9;
    return budget.leftBytes < 0 || string.length >= ARGUMENT_LIMIT_BYTES ? fail(E2BIG) : string;
  });
}

function exec(call: Call, dirFd: number, firstArg: number, flags: number): number {
  const given = call.loadString(call.long(firstArg));
  const linked = programLinkedAt(call, given);
  const path = given === '' && flags & AT_EMPTY_PATH ? `/dev/fd/${dirFd}` : (linked ?? given);
  const program = findProgram(call, call.process, path, [''], dirFd, !(flags & AT_SYMLINK_NOFOLLOW));
  const budget = { leftBytes: ARGUMENTS_LIMIT_BYTES };
  const [name = '', ...args] = loadStrings(call, call.long(firstArg + 1), budget);
  const environment = loadStrings(call, call.long(firstArg + 2), budget);
  // A script's interpreter has taken the place of the program's name.
  const argv = [...(program.argv.length > 1 ? program.argv : [linked ?? name]), ...args];
  runProgram(call, call.process, { ...program, argv }, environment, call.thread.signalMask);
  return 0;
}

export const execCalls: Handlers = {
  execve: (call) => exec(call, AT_FDCWD, 0, 0),
  execveat: (call) => exec(call, call.int(0), 1, call.int(4)),
};
