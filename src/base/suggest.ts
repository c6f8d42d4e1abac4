import { closest, distance } from 'fastest-levenshtein';

/** The end of an error message: the near miss if there is one, else every choice. */
export function suggest(written: string, choices: readonly string[]): string {
  if (choices.length === 0) return 'remove it';
  const lower = written.toLowerCase();
  const nearest = closest(lower, choices);
  const near =
    distance(lower, nearest) <= Math.min(nearest.length - 1, Math.max(2, nearest.length / 3))
      ? nearest
      : choices.find((choice) => lower.length > 2 && choice.startsWith(lower));
  return near === undefined ? `use one of: ${choices.join(', ')}` : `did you mean "${near}"?`;
}
