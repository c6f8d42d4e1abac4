/** By binary search, in an ascending list. */
export function countBelow(ascending: number[], limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The round numbers 1, 2 and 5 times a power of ten that lie below the value: a far one first, then the nearest. */
export function rounderAndSmaller(value: bigint, least: bigint): bigint[] {
  const below: bigint[] = [];
  for (let power = least; power < value; power *= 10n) {
    below.push(...[power, 2n * power, 5n * power].filter((step) => step < value));
  }
  return [...new Set([below.at(-4), below.at(-1)])].filter((step) => step !== undefined);
}
