/** `promise` says what must hold. `node:assert` would add milliseconds to every start. */
export function assert(holds: boolean, promise: string): asserts holds {
  if (!holds) throw new Error(`this does not hold: ${promise}`);
}

/** For an index or a key that an invariant vouches for. */
export function present<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`this is missing: ${what}`);
  return value;
}
