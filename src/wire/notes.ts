// What `guest/notes.ts` tells the broker, on the observer's channel.
export const NOTES_PATH = '/etc/weft-notes.cjs';
export const CHANNEL_PATH = '/dev/weft-observer';
/** The first byte of a note, which no line of JSON has. */
export const NOTE_MARK = '\x1e';

export interface Note {
  pid: number;
  /** A function of `fs`, or `send`, `connect`, `spawn`, `busy` or `crash`. */
  op: string;
  fd?: number;
  port?: number;
  paths?: string[];
  /** V8's lines, innermost first, and on through the calls that led there. */
  frames: string[];
}

const LOCATION = /(?:\(|at (?:async )?)(?:file:\/\/)?(\/[^()]*?):(\d+):(\d+)\)?$/;

/** Undefined for Node's own frames, and for Weft's. */
export function locationIn(frame: string): { path: string; line: number; column: number } | undefined {
  const [, path, line, column] = LOCATION.exec(frame) ?? [];
  if (path === undefined || path.startsWith('/etc/weft-')) return undefined;
  return { path: frame.includes('file://') ? decodeURI(path) : path, line: Number(line), column: Number(column) };
}

export const isLibrary = (path: string) => path.includes('/node_modules/');
