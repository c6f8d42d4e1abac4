// Paths need not be UTF-8, so inside the simulation they have one character for each byte.

export function toBytePath(path: string): string {
  return Buffer.from(path).toString('latin1');
}

export function fromBytePath(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}
