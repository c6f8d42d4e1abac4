/** One call of a counterexample, for drawing. */
export interface ShownOperation {
  role: 'unexplained' | 'before' | 'concurrent';
  text: string;
  invoke_line: number;
  return_line?: number;
  /** For calls that were recorded on the channel. A file's lines are its only clock. */
  invoke_ns?: number;
  return_ns?: number;
}
