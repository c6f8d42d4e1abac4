// How Weft knows its own folders: by the file that makes git ignore them.
import { readFileSync, statSync } from 'node:fs';

export const MARK_NAME = '.gitignore';
export const MARK = '# A Weft run folder.\n*\n';

export function isWefts(folder: string | Buffer): boolean {
  const path = Buffer.concat([Buffer.from(folder), Buffer.from(`/${MARK_NAME}`)]);
  try {
    return statSync(path, { throwIfNoEntry: false })?.size === MARK.length && readFileSync(path, 'utf8') === MARK;
  } catch {
    return false;
  }
}
