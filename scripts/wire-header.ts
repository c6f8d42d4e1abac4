// The wire format and the syscall table, as C.
import { PAGE_BYTES } from '../src/base/pages.ts';
import { COMMAND_KINDS, COMMANDS, FRAMES, REASONS, RESTART, SHIM_CALLS } from '../src/wire/frames.ts';
import * as layout from '../src/wire/layout.ts';
import { type Syscall, SYSCALLS } from '../src/wire/syscalls.ts';

const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const constant = (prefix: string, name: string) => `${prefix}_${snake(name).toUpperCase()}`;

function constants(prefix: string, values: Record<string, number>): string[] {
  return Object.entries(values).map(([name, value]) => `#define ${constant(prefix, name)} ${value}`);
}

function structs(suffix: string, frames: Record<string, object>): string[] {
  return Object.entries(frames).map(([name, frame]) => {
    const fields = Object.keys(frame).filter((field) => field !== 'words');
    return `struct ${snake(name)}_${suffix} { long ${fields.map(snake).join(', ')}; char bytes[]; };`;
  });
}

function syscallRow({ number, by, inputs }: Syscall): string {
  const rows = inputs.map(({ shape, pointerArg, size }) => `{${constant('INPUT', shape)}, ${pointerArg}, ${size}}`);
  return `[${number}] = {${typeof by === 'number' ? by : 0}, {${rows.join(', ') || '{0}'}}},`;
}

export function wireHeader(): string {
  return [
    '#pragma once',
    ...Object.entries({ ...layout, PAGE_BYTES }).flatMap(([name, value]) =>
      typeof value === 'number' ? `#define ${name} ${value}L` : [],
    ),
    `#define RESTART ${RESTART}`,
    ...constants('REASON', REASONS),
    ...constants('SHIM_CALL', SHIM_CALLS),
    ...constants('COMMAND', COMMAND_KINDS),
    '#ifndef __cplusplus',
    ...structs('frame', FRAMES),
    ...structs('command', COMMANDS),
    '#endif',
    `#define SYSCALL_ROWS ${Object.values(SYSCALLS).map(syscallRow).join(' \\\n')}`,
    '',
  ].join('\n');
}
