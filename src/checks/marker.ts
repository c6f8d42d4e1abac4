import { valueAt } from '../base/json-pointer.ts';

/** How far a node has come, as a tuple such as (epoch, index). */
export type Marker = (number | bigint)[];

export function markerOf(sample: unknown, pointers: string[]): Marker | undefined {
  const parts = pointers.map((pointer) => asNumber(valueAt(sample, pointer)));
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

/** Many APIs send large numbers as decimal or hexadecimal strings. */
function asNumber(value: unknown): number | bigint | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^(-?\d+|0x[\da-f]+)$/i.test(value) ? BigInt(value) : undefined;
}

export function isAhead(marker: Marker, other: Marker): boolean {
  const first = marker.findIndex((part, index) => part > other[index]! || part < other[index]!);
  return first >= 0 && marker[first]! > other[first]!;
}

export function newestMarker(markers: (Marker | undefined)[]): Marker | undefined {
  return markers.reduce(
    (newest, marker) => (marker && (!newest || isAhead(marker, newest)) ? marker : newest),
    undefined,
  );
}

export function describeMarker(marker: Marker): string {
  return marker.length === 1 ? String(marker[0]) : `(${marker.join(', ')})`;
}
