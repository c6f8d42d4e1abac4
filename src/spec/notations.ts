// The ways in which values are written: each with its JSON Schema, its parser and its printer.
import type { Latency } from '../timeline/latency.ts';
import { formatDuration, parseDelay, parseOffset } from './duration.ts';
import { formatLatency, parseLatency } from './latency.ts';
import { parseLinks } from './links.ts';
import { findNode, type NodeNames } from './node-reference.ts';
import type { Links } from './scenario.ts';
import { parseChoice, parseProbability, type Written } from './values.ts';

export interface Notation<Value> {
  schema: { type: string | string[]; [keyword: string]: unknown };
  parse(written: Written, nodes: NodeNames): Value;
  format(value: Value, nodes: NodeNames): Written;
}

const asItIs = <Value>(value: Value) => value;

export function numeric(
  schema: Notation<number>['schema'],
  parse: (written: Written) => number = Number,
): Notation<number> {
  return { schema, parse, format: asItIs };
}

/** Numbers that need all 64 bits may be written as strings. */
export function wideSchema(description: string) {
  return { type: ['number', 'string'], description };
}

export function delay(what: string): Notation<bigint> {
  const schema = wideSchema(`${what}, in nanoseconds or with a unit such as "250ms"`);
  return { schema, parse: parseDelay, format: formatDuration };
}

export function offset(what: string): Notation<bigint> {
  return { ...delay(what), parse: parseOffset };
}

export function probability(what: string): Notation<number> {
  return numeric({ type: 'number', minimum: 0, maximum: 1, description: `${what}, from 0 to 1` }, parseProbability);
}

export function oneOf<const Choice extends string>(
  what: string,
  choices: readonly Choice[],
  description?: string,
): Notation<Choice> {
  return {
    schema: { type: 'string', enum: choices, description },
    parse: (written) => parseChoice(String(written), what, choices),
    format: asItIs,
  };
}

export function truth(description: string): Notation<boolean> {
  const parse = (written: Written) => parseChoice(String(written), 'value', ['true', 'false']) === 'true';
  return { schema: { type: 'boolean', description }, parse, format: asItIs };
}

export const PORT = numeric({ type: 'integer', minimum: 1, maximum: 65535, description: 'A port number' });

export const NODE: Notation<number> = {
  schema: { type: ['string', 'integer'], minLength: 1, description: "A node's name or node_id" },
  parse: (written, nodes) => findNode(String(written), nodes),
  format: (index, nodes) => nodes[index]!.name,
};

export const LINKS: Notation<Links> = {
  schema: { type: 'string', minLength: 1, description: 'Links between nodes: "a+b|c", "a>b" or "a<>b"' },
  parse: (written, nodes) => parseLinks(String(written), nodes),
  format: ({ spec }) => spec,
};

export const LATENCY: Notation<Latency> = {
  schema: { type: 'string', minLength: 1, description: '"fixed:1ms", "uniform:1ms-5ms" or "exp:2ms"' },
  parse: (written) => parseLatency(String(written)),
  format: formatLatency,
};
