// An explanation in words, for the terminal and the page.
import { indented, section } from '../base/words.ts';
import type { Explanation } from '../folder/format.ts';
import { roughDuration } from '../spec/duration.ts';

export const describePlace = ({ what, line, frames }: Explanation['places'][number]) => [
  `${line}: ${what}`,
  ...indented(frames.length > 1 ? [frames.join(', from ')] : []),
];

export function describeExplanation({ places, differences, decided_ns: decidedNs }: Explanation): string[] {
  const decided = decidedNs === undefined ? [] : [roughDuration(BigInt(decidedNs))];
  return [
    ...section('where:', places.flatMap(describePlace)),
    ...section('what differs:', differences),
    ...decided.map(
      (time) => `decided by ${time}: from there it failed alike under each new seed, with no further fault`,
    ),
  ];
}
