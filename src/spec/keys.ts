// The keys of an object in a scenario file. One definition gives the schema, the reader and the writer.
import { defined, ifDefined } from '../base/defined.ts';
import type { Field } from './field.ts';
import type { Context, Notation } from './notations.ts';

export type WrittenObject = Record<string, unknown>;

export interface Key<Value> {
  /** By each name that it can have in a file. */
  schemas: Record<string, object>;
  required?: string;
  read(parent: Field<WrittenObject>, context: Context): Value;
  write(value: NonNullable<Value>, context: Context): WrittenObject;
}

/** A key for each property of the loaded form. */
export type Keys<Loaded> = { [Property in keyof Loaded]-?: Key<Loaded[Property]> };

export function optionalKey<Value>(name: string, notation: Notation<Value>): Key<Value | undefined> {
  return {
    schemas: { [name]: notation.schema },
    read: (parent, context) => ifDefined(parent.get(name), (field) => notation.read(field, context)),
    write: (value, context) => ({ [name]: notation.write(value, context) }),
  };
}

export function requiredKey<Value>(name: string, notation: Notation<Value>): Key<Value> {
  return { ...(optionalKey(name, notation) as Key<Value>), required: name };
}

/** The same key with a rule or a default that depends on its siblings. */
export function refinedKey<Read, Value extends Read>(
  key: Key<Read>,
  refine: (value: Read, parent: Field<WrittenObject>, context: Context) => Value,
): Key<Value> {
  return { ...key, read: (parent, context) => refine(key.read(parent, context), parent, context) };
}

type Usual<Value> = Value | ((context: Context, parent: Field<WrittenObject>) => Value);

export function keyWithDefault<Value>(name: string, notation: Notation<Value>, usual: Usual<NoInfer<Value>>) {
  return refinedKey<Value | undefined, Value>(
    optionalKey(name, notation),
    (value, parent, context) => value ?? (usual instanceof Function ? usual(context, parent) : structuredClone(usual)),
  );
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

export function readKeys<Loaded>(keys: Keys<Loaded>, parent: Field<unknown>, context: Context): Loaded {
  const values = listKeys(keys).map(([property, key]) => [property, key.read(parent as Field<WrittenObject>, context)]);
  return defined(Object.fromEntries(values)) as Loaded;
}

export function writeKeys<Loaded>(keys: Keys<Loaded>, loaded: NoInfer<Loaded>, context: Context): WrittenObject {
  const written = listKeys(keys).flatMap(([property, key]) => {
    const value = loaded[property];
    return value === undefined || value === null ? [] : Object.entries(key.write(value, context));
  });
  return Object.fromEntries(written);
}

export function objectOf<Loaded>(keys: Keys<Loaded>, description?: string): Notation<Loaded> {
  return {
    schema: schemaOf(keys, description),
    read: (field, context) => readKeys(keys, field, context),
    write: (loaded, context) => writeKeys(keys, loaded, context),
  };
}
