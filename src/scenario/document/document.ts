import type { KeyPath } from '../../spec/field.ts';

/** A parsed file that still knows where everything was written. */
export interface Document {
  value: unknown;
  /** The offset of the key or value at a path, or of its nearest ancestor that the text has. */
  offsetOf(path: KeyPath, part: 'key' | 'value'): number;
}

export type SyntaxFailure = (offset: number, message: string) => never;

/** A number or a boolean with its spelling, which matters for 64-bit integers and for an argument such as 1.10. */
export class Literal {
  constructor(
    readonly value: number | boolean,
    readonly text: string,
  ) {}
}
