// The user's real terminal does the line editing. Guests only read its settings and switch it to raw mode.
import type { Call } from '../call.ts';

const TCGETS = 0x5401;
const TCSETS = 0x5402;
const TCSETSF = 0x5404;
const TIOCGPGRP = 0x540f;
const TIOCGWINSZ = 0x5413;
const TERMIOS_BYTES = 36;
const LOCAL_FLAGS_OFFSET = 12;
const ICANON = 2;

/** The settings of a fresh pseudo-terminal: input, output, control and local flags, then the control characters. */
export function createTermios(): Uint8Array {
  const termios = new Uint8Array(TERMIOS_BYTES);
  new Uint32Array(termios.buffer).set([0x500, 0x5, 0xbf, 0x8a3b]);
  termios.set([3, 28, 127, 21, 4, 0, 1, 0, 17, 19, 26, 0, 18, 15, 23, 22], 17);
  return termios;
}

export function terminalControl(call: Call, request: number, address: number): number | undefined {
  const { termios, terminal } = call.world.console;
  if (request === TCGETS) {
    call.store(address, termios);
  } else if (request >= TCSETS && request <= TCSETSF) {
    termios.set(call.load(address, TERMIOS_BYTES));
    call.outside.setRawInput(!(termios[LOCAL_FLAGS_OFFSET]! & ICANON));
  } else if (request === TIOCGWINSZ) {
    call.store(address, new Uint8Array(Uint16Array.of(terminal!.rows, terminal!.columns, 0, 0).buffer));
  } else if (request === TIOCGPGRP) {
    call.reserve(address, 4).writeInt32LE(call.process.groupId);
  } else return undefined;
  return 0;
}
