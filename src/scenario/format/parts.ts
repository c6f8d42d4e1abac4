// Building blocks of the file format. Only the build evaluates this folder; the product imports its types.
import { type Static, type TProperties, type TSchema, Type } from '@sinclair/typebox';
import { type Keys, schemaOf, type WrittenObject } from '../../spec/keys.ts';
import { delay, NODE, PORT, wideSchema } from '../../spec/notations.ts';

export const optional = <Schema extends TSchema>(schema: Schema) => Type.Optional(schema);

export const object = <Properties extends TProperties>(properties: Properties, description?: string) =>
  Type.Object(properties, { additionalProperties: false, description });

export const list = <Item extends TSchema>(item: Item, description: string, minItems = 0) =>
  Type.Array(item, { description, minItems });

export const map = <Value extends TSchema>(value: Value, description: string) =>
  Type.Unsafe<Record<string, Static<Value>>>({ type: 'object', additionalProperties: value, description });

export const choice = <const Choice extends string>(choices: readonly Choice[], description?: string) =>
  Type.Unsafe<Choice>({ type: 'string', enum: choices, description });

/** A union of different JSON types as one schema. Unlike `anyOf`, it fails with one error, about the type written. */
export const either = <First extends TSchema, Second extends TSchema>(first: First, second: Second) =>
  Type.Unsafe<Static<First> | Static<Second>>({
    ...second,
    ...first,
    type: [first.type as string, second.type as string].flat(),
  });

export const text = (description: string) => Type.String({ minLength: 1, description });
export const flag = (description: string) => Type.Boolean({ description });
export const whole = (description: string, minimum: number, maximum = 2 ** 31 - 1) =>
  Type.Integer({ minimum, maximum, description });

export const wide = (description: string) => Type.Unsafe<number | string>(wideSchema(description));
export const time = (what: string) => Type.Unsafe<number | string>(delay(what).schema);
export const keyed = <Loaded>(keys: Keys<Loaded>) => Type.Unsafe<WrittenObject>(schemaOf(keys));

export const port = Type.Unsafe<number>(PORT.schema);
export const node = Type.Unsafe<string | number>(NODE.schema);
export const word = either(Type.String(), either(Type.Number(), Type.Boolean()));
