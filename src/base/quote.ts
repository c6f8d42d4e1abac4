import { relative } from 'node:path';

/** The word as it must be typed for a shell to pass it on unchanged. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A path as the user would type it from here. */
export function shown(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return quote(fromHere.startsWith('..') ? path : fromHere || '.');
}
