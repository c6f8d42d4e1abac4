import { readFileSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { UsageError } from './errors.ts';

/** It is read by its descriptor, since a socket cannot be opened by name. */
export const STDIN = '/dev/stdin';

/** A user's UTF-8 file, without its byte order mark. */
export function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path === STDIN ? 0 : path));
  } catch (error) {
    const { code, errno = 0, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
      throw new UsageError(`${path}: this is not UTF-8; save it as UTF-8`);
    }
    const cause = code === 'EISDIR' ? 'it is a folder' : (getSystemErrorMap().get(errno)?.[1] ?? message);
    throw new UsageError(`${path}: cannot read it: ${cause}`);
  }
}
