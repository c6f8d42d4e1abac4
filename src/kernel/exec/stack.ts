// The stack that a program starts on, as the System V ABI lays it out.
import { STACK_SIZE_BYTES, STACK_TOP } from '../../wire/layout.ts';
import type { Wire } from '../../wire/wire.ts';
import { MAP_ANONYMOUS, MAP_PRIVATE, PROT_READ, PROT_WRITE } from '../memory/flags.ts';

/** The stack pointer moves in large steps, so that one more variable does not shift every address on the stack. */
const STEP_BYTES = 1 << 17;

export const AT = {
  PHDR: 3,
  PHENT: 4,
  PHNUM: 5,
  PAGESZ: 6,
  BASE: 7,
  ENTRY: 9,
  UID: 11,
  EUID: 12,
  GID: 13,
  EGID: 14,
  PLATFORM: 15,
  CLKTCK: 17,
  SECURE: 23,
  RANDOM: 25,
  EXECFN: 31,
};

/** A string is placed on the stack, and its address becomes the value. */
export type AuxiliaryVector = [type: number, value: number | string][];

export function buildStack(wire: Wire, argv: string[], environment: string[], auxiliary: AuxiliaryVector) {
  // libuv writes the process title over the arguments, so they come first and lie together.
  const strings = [
    ...argv,
    ...environment,
    ...auxiliary.flatMap(([, value]) => (typeof value === 'string' ? value : [])),
  ];
  const text = Buffer.from(`${strings.join('\0')}\0`, 'latin1');
  const textAddress = STACK_TOP - 8 - text.length;
  let next = textAddress;
  const place = (string: string) => (next += string.length + 1) - string.length - 1;

  const words = [argv.length, ...argv.map(place), 0, ...environment.map(place), 0];
  for (const [type, value] of auxiliary) words.push(type, typeof value === 'string' ? place(value) : value);
  words.push(0, 0);
  const pointer = Math.floor((textAddress - words.length * 8) / STEP_BYTES) * STEP_BYTES;

  const protection = PROT_READ | PROT_WRITE;
  const flags = MAP_PRIVATE | MAP_ANONYMOUS;
  wire.map({ address: STACK_TOP - STACK_SIZE_BYTES, sizeBytes: STACK_SIZE_BYTES, protection, flags });
  wire.store(textAddress, text);
  wire.store(pointer, new Uint8Array(BigInt64Array.from(words, BigInt).buffer));
  return { pointer, argumentArea: { address: textAddress, sizeBytes: argv.join('\0').length + 1 } };
}
