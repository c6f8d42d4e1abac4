// The ways in which values are written: each with its JSON Schema, its reader and its writer.
import { relative, resolve } from 'node:path';
import { formatDuration, parseDelay, parseOffset, parsePositiveDelay } from './duration.ts';
import type { Field } from './field.ts';
import type { WrittenObject } from './keys.ts';
import { formatLatency, parseLatency } from './latency.ts';
import { parseLinks } from './links.ts';
import { findNode, nameAt, type NodeNames } from './node-reference.ts';
import { parseChoice, parseProbability, parseSeed, type Written } from './values.ts';

/** What a value can refer to. */
export interface Context {
  nodes: NodeNames;
  /** The file's folder. Without it, paths are written absolute. */
  baseDir?: string;
}

export interface Schema {
  type: string | string[];
  [keyword: string]: unknown;
}

export interface Notation<Value> {
  schema: Schema;
  /** The field has passed the schema. */
  read(field: Field<unknown>, context: Context): Value;
  write(value: Value, context: Context): unknown;
}

export function scalar<Value>(
  schema: Schema,
  parse: (written: string, context: Context) => Value,
  write: Notation<Value>['write'] = (value) => value,
): Notation<Value> {
  return { schema, read: (field, context) => field.read((written) => parse(`${written as Written}`, context)), write };
}

/** The same notation with a further rule, or loaded in another form, which `restore` turns back. */
export function refined<Inner, Value extends Inner | object = Inner>(
  inner: Notation<Inner>,
  refine: (value: Inner, field: Field<WrittenObject>, context: Context) => Value,
  restore: (value: Value, context: Context) => Inner = (value) => value as Inner,
): Notation<Value> {
  return {
    schema: inner.schema,
    read: (field, context) => refine(inner.read(field, context), field as Field<WrittenObject>, context),
    write: (value, context) => inner.write(restore(value, context), context),
  };
}

export function listOf<Item>(item: Notation<Item>, description: string, minItems = 0): Notation<Item[]> {
  return {
    schema: { type: 'array', items: item.schema, minItems, description },
    read: (field, context) => field.items().map((each) => item.read(each, context)),
    write: (items, context) => items.map((each) => item.write(each, context)),
  };
}

export function setOf<Item>(item: Notation<Item>, description: string, minItems = 0): Notation<Item[]> {
  return refined(listOf(item, description, minItems), (items) => [...new Set(items)]);
}

/** Different JSON types as one schema. Unlike `anyOf`, it fails with one error, about the type written. */
export function eitherSchema(first: Schema, second: Schema): Schema {
  return { ...second, ...first, type: [first.type, second.type].flat() };
}

/** A list whose only item may stand without brackets. */
export function oneOrMore<Item>(list: Notation<Item[]>): Notation<Item[]> {
  return { ...list, schema: eitherSchema(list.schema.items as Schema, list.schema) };
}

export const mapSchema = ({ schema }: Notation<unknown>, description: string): Schema => ({
  type: 'object',
  additionalProperties: schema,
  description,
});

export const textSchema = (description: string): Schema => ({ type: 'string', minLength: 1, description });

/** Numbers that need all 64 bits may be written as strings. */
export const wideSchema = (description: string): Schema => ({ type: ['number', 'string'], description });

export const text = (description: string) => scalar(textSchema(description), String);

export function whole(description: string, minimum: number, maximum = 2 ** 31 - 1): Notation<number> {
  return scalar({ type: 'integer', minimum, maximum, description }, Number);
}

export function delay(what: string, parse = parseDelay): Notation<bigint> {
  return scalar(wideSchema(`${what}, in nanoseconds or with a unit such as "250ms"`), parse, formatDuration);
}

export const positiveDelay = (what: string) => delay(what, parsePositiveDelay);
export const offset = (what: string) => delay(what, parseOffset);

export function probability(what: string): Notation<number> {
  return scalar({ type: 'number', minimum: 0, maximum: 1, description: `${what}, from 0 to 1` }, parseProbability);
}

export function oneOf<const Choice extends string>(what: string, choices: readonly Choice[], description?: string) {
  return scalar<Choice>({ type: 'string', enum: choices, description }, (given) => parseChoice(given, what, choices));
}

export function truth(description: string): Notation<boolean> {
  return scalar({ type: 'boolean', description }, (given) => parseChoice(given, 'value', ['true', 'false']) === 'true');
}

export const readPath = (written: string, { baseDir = '' }: Context) => resolve(baseDir, written);

export function writePath(absolute: string, { baseDir }: Context): string {
  // A path that shares only "/" with the file, such as /usr/bin/node, does not move with it.
  if (baseDir === undefined || absolute.split('/')[1] !== baseDir.split('/')[1]) return absolute;
  const path = relative(baseDir, absolute);
  return path.startsWith('../') ? path : `./${path}`;
}

export const path = (description: string) => scalar(textSchema(description), readPath, writePath);

/** An argument or a variable, which keeps its spelling. */
export const WORD = scalar({ type: ['string', 'number', 'boolean'] }, String);
export const seedNotation = (description: string) => scalar(wideSchema(description), parseSeed, (value) => `${value}`);
export const PORT = whole('A port number', 1, 65535);
export const LATENCY = scalar(textSchema('"fixed:1ms", "uniform:1ms-5ms" or "exp:2ms"'), parseLatency, formatLatency);

export const NODE = scalar(
  { type: ['string', 'integer'], minLength: 1, description: "A node's name or node_id" },
  (written, { nodes }) => findNode(written, nodes),
  (index, { nodes }) => nameAt(index, nodes),
);

export const LINKS = scalar(
  textSchema('Links between nodes: "a+b|c", "a>b" or "a<>b"'),
  (written, { nodes }) => parseLinks(written, nodes),
  ({ spec }) => spec,
);
