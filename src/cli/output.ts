import { writeSync } from 'node:fs';

const nap = new Int32Array(new SharedArrayBuffer(4));

/** Blocks until all is written, which keeps stdout and stderr in order. Returns false if the reader has gone. */
export function writeAll(fd: 1 | 2, bytes: Uint8Array): boolean {
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE') return false;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(nap, 0, 0, 1);
    }
  }
  return true;
}

/** Weft's own remarks, on stderr. */
export function say(text: string): void {
  writeAll(2, Buffer.from(`weft: ${text}\n`));
}

/** A command's answer, on stdout. */
export function print(...lines: string[]): boolean {
  return writeAll(1, Buffer.from(lines.map((line) => `${line}\n`).join('')));
}

/** The lines, or under `--json` one object that has them as its `summary`. */
export function answer({ json }: { json?: boolean }, value: object, lines: string[]): void {
  print(...(json ? [JSON.stringify({ ...value, summary: lines.join('\n') })] : lines));
}

/** Guests' text must not be able to move the cursor or retitle the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, '\uFFFD');
}
