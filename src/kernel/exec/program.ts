// Works out what an exec would run. Nothing has changed yet if it fails.
import { ELOOP, ENOEXEC, EPERM } from '../../base/errno.ts';
import type { Kernel } from '../../world.ts';
import { fail } from '../call.ts';
import { AT_FDCWD } from '../files/constants.ts';
import { type Executable, openExecutable } from '../files/mapping.ts';
import type { Process } from '../process/process.ts';
import { type Elf, parseElf } from './elf.ts';

const SETS_IDS = 0o6000;
const SCRIPT_DEPTH_LIMIT = 4;

export interface Program {
  /** As the caller gave it. */
  path: string;
  argv: string[];
  elf: Elf;
  interpreter: Elf | undefined;
}

export function findProgram(
  kernel: Kernel,
  process: Process,
  path: string,
  argv: string[],
  dirFd = AT_FDCWD,
  followLinks = true,
): Program {
  const open = (name: string, from = AT_FDCWD, follow = true): Executable => {
    const file = openExecutable(kernel, process, from, name, follow);
    return typeof file === 'number' ? fail(-file) : file;
  };

  let file = open(path, dirFd, followLinks);
  let name = path;
  for (let depth = 0; ; depth++) {
    const start = file.read(0, 256).toString('latin1');
    if (!start.startsWith('#!')) break;
    if (depth === SCRIPT_DEPTH_LIMIT) fail(ELOOP);
    const [, runner, option] = /^#![ \t]*([^ \t\n\0]+)[ \t]*([^\n\0]*?)[ \t]*(?:[\n\0]|$)/.exec(start) ?? fail(ENOEXEC);
    argv = [runner!, ...(option ? [option] : []), name, ...argv.slice(1)];
    file = open(runner!);
    name = runner!;
  }

  const changesNothing = process.settings.ids.effective.uid === 0 && file.owner.uid === 0;
  if (file.mode & SETS_IDS && !changesNothing) {
    kernel.outside.notice(`${file.path} is a setuid or setgid program, which Weft cannot run`);
    fail(EPERM);
  }
  const elf = parseElf(file);
  if (elf.interpreter === undefined) return { path, argv, elf, interpreter: undefined };
  const interpreter = openExecutable(kernel, process, AT_FDCWD, elf.interpreter, true);
  if (typeof interpreter !== 'number') return { path, argv, elf, interpreter: parseElf(interpreter) };
  kernel.outside.notice(`${file.path} needs the loader ${elf.interpreter}, which is missing or not executable`);
  return fail(-interpreter);
}
