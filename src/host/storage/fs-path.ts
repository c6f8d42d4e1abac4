/** A path with one character for each byte, in a form that node:fs takes. */
export function fsPath(bytePath: string): string | Buffer {
  return /[\x80-\xff]/.test(bytePath) ? Buffer.from(bytePath, 'latin1') : bytePath;
}
