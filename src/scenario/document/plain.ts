import type { Failure, KeyPath } from '../../spec/field.ts';
import { Literal } from './document.ts';

const DEEPEST = 16;

/** Plain JSON for the validator: nulls are dropped, and a number that a double would change becomes a string. */
export function plain(value: unknown, fail: Failure, path: KeyPath = []): unknown {
  if (path.length > DEEPEST) fail(path, 'this is nested too deeply; check for an alias that contains itself');
  if (value instanceof Literal) return isVerbatim(path) || isInexact(value.value) ? value.text : value.value;
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number' && isInexact(value)) {
    fail(path, `${value} is not exact as a number; pass it as a string`);
  }
  if (typeof value === 'string' && value.includes('\0')) fail(path, 'text cannot hold a NUL character; remove it');
  if (Array.isArray(value)) return value.map((item, index) => plain(item, fail, [...path, index]));
  if (typeof value !== 'object' || value === null) return value;
  const present = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return Object.fromEntries(present.map(([key, item]) => [key, plain(item, fail, [...path, key])]));
}

/** What reaches a guest keeps its spelling. */
function isVerbatim(path: KeyPath): boolean {
  if (path.at(-2) === 'command') return true;
  return path[0] === 'nodes' && path.length === 4 && (path[2] === 'args' || path[2] === 'env');
}

function isInexact(value: number | boolean): boolean {
  return typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
}
