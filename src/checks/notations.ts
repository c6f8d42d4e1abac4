// What several checks write alike.

import { UsageError } from '../base/errors.ts';
import { requiredKey } from '../spec/keys.ts';
import { eitherSchema, listOf, type Notation, scalar, textSchema, WORD } from '../spec/notations.ts';

export function pointer(what: string): Notation<string> {
  return scalar({ type: 'string', description: `${what}, as a JSON Pointer such as "/height"` }, (written) => {
    const text = written.trim();
    if (text === '' || text.startsWith('/')) return text;
    throw new UsageError(`"${text}" is not a JSON Pointer; write "/${text.replaceAll('.', '/')}"`);
  });
}

export function pointers(what: string): Notation<string[]> {
  const list = listOf(pointer('One part of a tuple'), what, 1);
  return { ...list, schema: eitherSchema(pointer(what).schema, list.schema) };
}

export function regularExpression(description: string): Notation<string> {
  return scalar(textSchema(description), (pattern) => {
    try {
      new RegExp(pattern);
      return pattern;
    } catch (error) {
      throw new UsageError(`${(error as Error).message}; put a backslash before characters that are meant literally`);
    }
  });
}

export const COMMAND = listOf(WORD, 'A program and its arguments', 1);

/** Compared as a tuple, first pointer first. */
export const PROGRESS = requiredKey('progress', pointers('The marker that grows as the cluster works'));
