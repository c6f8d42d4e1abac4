// How many new seeds a failure must stay away from before that means something.
import type { Origin } from '../run/setup.ts';

const CHANCE_OF_A_MISS = 0.01;
/** A failure in the very first seed says little about its rate. */
const LEAST_SEEDS = 48;
const WITHOUT_A_HUNT = 100;

/** Any rate was as likely as another before the hunt, so a rate that was seen only once may well be lower. */
export function seedsForRate(origin: Origin | undefined): number {
  if (!origin) return WITHOUT_A_HUNT;
  const { runs, failures } = origin;
  let seeds = 0;
  for (let miss = 1; miss > CHANCE_OF_A_MISS; seeds++) miss *= (runs - failures + 1 + seeds) / (runs + 2 + seeds);
  return Math.max(LEAST_SEEDS, seeds);
}
