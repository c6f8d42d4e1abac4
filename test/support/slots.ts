/** Every place in a JSON value that holds another value, as its parent and its key. */
export function slotsOf(value: unknown): [object, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key], ...slotsOf(inner)]);
}
