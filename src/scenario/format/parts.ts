// Building blocks of the file format. Only the build evaluates this folder; the product imports its types.
import { type Static, type TProperties, type TSchema, Type } from '@sinclair/typebox';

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
export const probability = (description: string) =>
  Type.Number({ minimum: 0, maximum: 1, description: `${description}, from 0 to 1` });

/** Numbers that need all 64 bits may be written as strings. */
export const wide = (description: string) => either(Type.Number({ description }), Type.String());
export const time = (description: string) => wide(`${description}, in nanoseconds or with a unit such as "250ms"`);

export const port = whole('A port number', 1, 65535);
export const node = either(text("A node's name or node_id"), Type.Integer());
export const word = either(Type.String(), either(Type.Number(), Type.Boolean()));
export const links = text('Links between nodes: "a+b|c", "a>b" or "a<>b"');
const latency = text('"fixed:1ms", "uniform:1ms-5ms" or "exp:2ms"');

export const linkQuality = {
  latency: optional(latency),
  loss: optional(probability('The chance that a packet is lost')),
  bandwidth: optional(wide('Bytes per second')),
};

export const diskFaults = {
  fsync_lies: optional(either(flag('true, a probability, or "alternate"'), either(Type.Number(), Type.String()))),
  enospc_after_bytes: optional(wide('The bytes that fit before the disk is full')),
  torn_write_probability: optional(probability('The chance that a power cut tears an unsynced write')),
  latency: optional(latency),
  eio_read: optional(probability('The chance that a read fails with EIO')),
  eio_write: optional(probability('The chance that a write fails with EIO')),
  eio_fsync: optional(probability('The chance that an fsync fails with EIO')),
};
