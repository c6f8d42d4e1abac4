import { UsageError } from '../base/errors.ts';
import { findNode, type NodeNames } from './node-reference.ts';
import type { Links } from './scenario.ts';

type Pair = Links['pairs'][number];

/**
 * `a+b|c` is every link between groups, the nodes left out being one more group. `a>b` is one direction and
 * `a<>b` both, with other nodes left alone. Commas join several of these.
 */
export function parseLinks(written: string, nodes: NodeNames): Links {
  const spec = written.replace(/\s*([|+>,]|<>)\s*/g, '$1').trim();
  const pairs = spec.split(',').flatMap((part) => (part.includes('>') ? arrow(part, nodes) : between(part, nodes)));
  return { spec, pairs: [...new Map(pairs.map((pair) => [pair.join(), pair])).values()] };
}

function arrow(spec: string, nodes: NodeNames): Pair[] {
  const sides = spec.split(/<?>/);
  if (sides.length > 2 || spec.includes('|')) {
    throw new UsageError(`"${spec}" has more than two sides; join several cuts with commas, as in "a>b,b>c"`);
  }
  const [from = [], to = []] = sides.map((side) => group(side, spec, nodes));
  return spec.includes('<>') ? [...cross(from, to), ...cross(to, from)] : cross(from, to);
}

function between(spec: string, nodes: NodeNames): Pair[] {
  const groups = spec.split('|').map((side) => group(side, spec, nodes));
  const named = groups.flat();
  const twice = named.find((node, position) => named.indexOf(node) !== position);
  if (twice !== undefined) throw new UsageError(`"${spec}" names ${nodes[twice]!.name} twice; put it in one group`);
  groups.push([...nodes.keys()].filter((node) => !named.includes(node)));
  const pairs = groups.flatMap((from) => groups.flatMap((to) => (from === to ? [] : cross(from, to))));
  if (pairs.length === 0) throw new UsageError(`"${spec}" puts every node in one group; separate groups with "|"`);
  return pairs;
}

function group(side: string, spec: string, nodes: NodeNames): number[] {
  return side.split('+').map((member) => {
    if (member === '') throw new UsageError(`"${spec}" lacks a node; write groups such as "0+1|2", or "0>1"`);
    return findNode(member, nodes);
  });
}

function cross(sources: number[], destinations: number[]): Pair[] {
  return sources.flatMap((from) => destinations.map((to): Pair => [from, to]));
}
