// `structuredClone` recurses, and overflows the stack on a world with a few hundred processes.
import { assert } from './assert.ts';

type Fields = Record<string, unknown>;
type View = new (buffer: ArrayBufferLike, byteOffset: number, length: number) => object;

/** Copies plain data. `copies` may start with objects that are to be replaced, or shared by standing for themselves. */
export function clone<Root extends object>(root: Root, copies = new Map<object, object>()): Root {
  const unfilled: object[] = [];

  function shallowCopy(value: object): object {
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === Object.prototype) return { ...value };
    if (Array.isArray(value)) return value.slice() as unknown[];
    if (value instanceof Map) return new Map();
    if (value instanceof Set) return new Set();
    if (value instanceof ArrayBuffer) return value.slice(0);
    if (value instanceof RegExp) return value;
    assert(ArrayBuffer.isView(value), 'the state of a run is plain data');
    const { buffer, byteOffset, length } = value as Uint8Array;
    const Kind = (value instanceof Uint8Array ? Uint8Array : value.constructor) as View;
    return Object.setPrototypeOf(new Kind(copyOf(buffer), byteOffset, length), prototype as object) as object;
  }

  function copyOf<Value>(value: Value): Value {
    assert(typeof value !== 'function', 'the state of a run holds no closure');
    if (typeof value !== 'object' || value === null) return value;
    let copy = copies.get(value);
    if (!copy) {
      copies.set(value, (copy = shallowCopy(value)));
      if (!ArrayBuffer.isView(value)) unfilled.push(value, copy);
    }
    return copy as Value;
  }

  const result = copyOf(root);
  while (unfilled.length > 0) {
    const copy = unfilled.pop();
    const original = unfilled.pop();
    if (Array.isArray(copy)) {
      for (let at = 0; at < copy.length; at++) if (typeof copy[at] === 'object') copy[at] = copyOf<unknown>(copy[at]);
    } else if (copy instanceof Map) {
      (original as typeof copy).forEach((item: unknown, key: unknown) => copy.set(copyOf(key), copyOf(item)));
    } else if (copy instanceof Set) {
      (original as typeof copy).forEach((item: unknown) => copy.add(copyOf(item)));
    } else {
      for (const key in copy) {
        const item = (copy as Fields)[key];
        if (typeof item === 'object' || typeof item === 'function') (copy as Fields)[key] = copyOf(item);
      }
    }
  }
  return result;
}
