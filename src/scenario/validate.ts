import type { TUnsafe } from '@sinclair/typebox';
import type { DefinedError } from 'ajv';
import { keysOf } from '../base/json-pointer.ts';
import { suggest } from '../base/suggest.ts';
import { loadValidators } from '../base/validators.ts';
import type { Failure, KeyPath } from '../spec/field.ts';
import type { WrittenObject } from '../spec/keys.ts';

interface Described {
  description?: string;
  properties?: Record<string, Described>;
}

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
  object: 'an object',
  string: 'text',
};

/** Holds a value to the schema, with the validator that the build compiled. */
export function validate(value: unknown, fail: Failure): WrittenObject {
  const matches = loadValidators<{ scenario: TUnsafe<WrittenObject> }>('scenario').scenario;
  if (matches(value)) return value;
  const errors = matches.errors as DefinedError[];
  // A misspelt key also makes the right one missing, and the misspelling is the cause.
  const error = errors.find(({ keyword }) => keyword === 'additionalProperties') ?? errors[0]!;
  const path = pathOf(error.instancePath, value);
  const schema = error.parentSchema as Described;
  if (error.keyword !== 'additionalProperties') return fail(path, explain(error, schema));
  const key = error.params.additionalProperty;
  return fail([...path, key], `unknown key "${key}"; ${suggest(key, Object.keys(schema.properties ?? {}))}`, 'key');
}

function explain(error: DefinedError, schema: Described): string {
  switch (error.keyword) {
    case 'required': {
      const key = error.params.missingProperty;
      return `"${key}" is missing; add it${hint(schema.properties?.[key])}`;
    }
    case 'type': {
      const expected = [error.params.type].flat().map((type) => TYPE_NAMES[type]);
      return `found ${show(error.data)}; write ${expected.join(' or ')}${hint(schema)}`;
    }
    case 'enum':
      return `unknown value ${show(error.data)}; ${suggest(String(error.data), error.params.allowedValues as string[])}`;
    case 'minItems':
    case 'minLength':
      return `this is empty; fill it in${hint(schema)}`;
    default:
      return `found ${show(error.data)}; it ${error.message}${hint(schema)}`;
  }
}

function hint(schema: Described | undefined): string {
  return schema?.description
    ? ` (${schema.description.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase())})`
    : '';
}

function show(value: unknown): string {
  if (value === undefined || value === null) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return JSON.stringify(typeof value === 'string' && value.length > 60 ? `${value.slice(0, 60)}...` : value);
}

function pathOf(pointer: string, root: unknown): KeyPath {
  let parent = root;
  return keysOf(pointer).map((key) => {
    const step = Array.isArray(parent) ? Number(key) : key;
    parent = (parent as Record<string, unknown>)[key];
    return step;
  });
}
