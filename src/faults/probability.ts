import { drawMagnitude, type Fate } from '../timeline/fate.ts';

export function drawProbability(draw: Fate, highest: number): number {
  return Number(drawMagnitude(draw, 0.02, highest).toPrecision(2));
}

export function percent(probability: number): string {
  return `${Number((probability * 100).toPrecision(3))}%`;
}
