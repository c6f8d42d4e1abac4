/** One call of a counterexample, for drawing. The history's lines are its only clock. */
export interface ShownOperation {
  role: 'unexplained' | 'before' | 'concurrent';
  text: string;
  invoke_line: number;
  return_line?: number;
}
