export interface Figure {
  /** Set on all but a row's main figure. */
  label?: string;
  value: number;
  unit: string;
  /** The measurements behind the value. */
  detail: string;
}

export interface Row {
  name: string;
  /** Says what is done at a size. */
  work(size: number): string;
  /** The large size is ten times this. A row without a size runs once. */
  smallSize?: number;
  target: string;
  measure(size: number): Promise<Figure[]>;
}

export function seconds(durationMs: number): string {
  return `${(durationMs / 1000).toFixed(3)} s`;
}

export function timeRatio(wallMs: number, baselineMs: number, baseline: string): Figure {
  return { value: wallMs / baselineMs, unit: 'x', detail: `${seconds(wallMs)}; ${baseline} ${seconds(baselineMs)}` };
}

export function speedUp(wallMs: number, baselineMs: number, baseline: string): Figure {
  return { ...timeRatio(wallMs, baselineMs, baseline), value: baselineMs / wallMs, unit: 'x faster' };
}
