// Paths need not be UTF-8, so inside the simulation they have one character for each byte.
import { ESCAPED_BYTES_START } from '../base/own-invocation.ts';

export function toBytePath(path: string): string {
  return path.replace(/([\udc80-\udcff])|[^\udc80-\udcff]+/gu, (text, escaped?: string) =>
    escaped ? String.fromCharCode(escaped.charCodeAt(0) - ESCAPED_BYTES_START) : Buffer.from(text).toString('latin1'),
  );
}

export function fromBytePath(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}
