// The keys of an object in a scenario file. One definition gives the schema, the reader and the writer.
import { defined } from '../base/defined.ts';
import type { Field } from './field.ts';
import type { NodeNames } from './node-reference.ts';
import type { Notation } from './notations.ts';
import type { Written } from './values.ts';

export type WrittenObject = Record<string, unknown>;

export interface Key<Value> {
  /** By each name that it can have in a file. */
  schemas: Record<string, object>;
  required?: string;
  read(parent: Field<WrittenObject>, nodes: NodeNames): Value;
  write(value: NonNullable<Value>, nodes: NodeNames): WrittenObject;
}

/** A key for each property of the loaded form. */
export type Keys<Loaded> = { [Property in keyof Loaded]-?: Key<Loaded[Property]> };

export function optionalKey<Value>(name: string, notation: Notation<Value>): Key<Value | undefined> {
  return {
    schemas: { [name]: notation.schema },
    read: (parent, nodes) => parent.get(name)?.read((written) => notation.parse(written as Written, nodes)),
    write: (value, nodes) => ({ [name]: notation.format(value, nodes) }),
  };
}

export function requiredKey<Value>(name: string, notation: Notation<Value>): Key<Value> {
  return { ...(optionalKey(name, notation) as Key<Value>), required: name };
}

export function keyWithDefault<Value>(name: string, notation: Notation<Value>, usual: NoInfer<Value>): Key<Value> {
  const key = optionalKey(name, notation);
  return { ...key, read: (parent, nodes) => key.read(parent, nodes) ?? usual };
}

function listKeys<Loaded>(keys: Keys<Loaded>): [property: keyof Loaded, key: Key<unknown>][] {
  return Object.entries(keys) as [keyof Loaded, Key<unknown>][];
}

export function namesOf<Loaded>(keys: Keys<Loaded>): string[] {
  return listKeys(keys).flatMap(([, { schemas }]) => Object.keys(schemas));
}

export function schemaOf<Loaded>(keys: Keys<Loaded>, description?: string) {
  const required = listKeys(keys).flatMap(([, key]) => key.required ?? []);
  const properties = Object.fromEntries(listKeys(keys).flatMap(([, { schemas }]) => Object.entries(schemas)));
  return { type: 'object', description, additionalProperties: false, required, properties };
}

export function readKeys<Loaded>(keys: Keys<Loaded>, parent: Field<WrittenObject>, nodes: NodeNames): Loaded {
  const values = listKeys(keys).map(([property, key]) => [property, key.read(parent, nodes)] as const);
  return defined(Object.fromEntries(values)) as Loaded;
}

export function writeKeys<Loaded>(keys: Keys<Loaded>, loaded: NoInfer<Loaded>, nodes: NodeNames): WrittenObject {
  const written = listKeys(keys).flatMap(([property, key]) => {
    const value = loaded[property];
    return value === undefined ? [] : Object.entries(key.write(value!, nodes));
  });
  return Object.fromEntries(written);
}
