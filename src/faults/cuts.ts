// The shapes of partitions, after Jepsen's.
import { parseLinks } from '../spec/links.ts';
import type { Links } from '../spec/scenario.ts';
import { drawInteger, drawOne, type Fate } from '../timeline/fate.ts';
import type { Aim } from './aim.ts';

/** Gets names in a drawn order, and gives a spec of links. */
type Shape = (names: string[], draw: Fate) => string;

const apart = (few: string[], rest: string[]) => (rest.length > 0 ? `${few.join('+')}<>${rest.join('+')}` : '');

const twoSides: Shape = (names, draw) => {
  const size = draw() < 0.5 ? 1 : 1 + drawInteger(draw, names.length - 1);
  const [few, rest] = [names.slice(0, size), names.slice(size)].map((side) => side.join('+'));
  return drawOne(draw, [`${few}|${rest}`, `${few}|${rest}`, `${few}>${rest}`, `${rest}>${few}`]);
};
const alone: Shape = (names) => apart(names.slice(0, 1), names.slice(1));
const halves: Shape = (names) => apart(names.slice(0, names.length >> 1), names.slice(names.length >> 1));
/** Two halves, and one node that reaches both. */
const bridge: Shape = (names, draw) => halves(names.slice(1), draw);
/** Each node reaches a majority, and no two the same one. */
const ring: Shape = (names, draw) => {
  const reach = Math.ceil(Math.floor(names.length / 2) / 2);
  const isFar = (gap: number) => Math.min(gap, names.length - gap) > reach;
  const cuts = names.map((name, at) =>
    apart(
      [name],
      names.slice(at + 1).filter((_, gap) => isFar(gap + 1)),
    ),
  );
  return cuts.filter(Boolean).join(',') || bridge(names, draw);
};

/** Of the cuts in a cluster: those between its servers, while clients reach them all. */
const AMONG_SERVERS_SHARE = 0.7;
/** Of those: how many put the busiest server first, which is usually the leader. */
const BUSIEST_SHARE = 0.5;

/** Servers that accept connections from each other, or exchange datagrams, are a cluster. */
function clusterIn({ scenario, profile }: Aim): number[] {
  const isServer = (node?: number) => node !== undefined && scenario.nodes[node]?.workload === false;
  const talking = profile.sites.filter(
    ({ node, filter: { call, peer, role } }) =>
      call === 'send' && isServer(node) && (role === undefined || (peer !== node && isServer(peer))),
  );
  return [...new Set(talking.map(({ node }) => node))].sort((a, b) => a - b);
}

function busiestOf({ profile }: Aim, nodes: number[]): number {
  const sends = (node: number) =>
    profile.sites.reduce(
      (sum, site) => sum + (site.node === node && site.filter.call === 'send' ? site.timesNs.length : 0),
      0,
    );
  return nodes.reduce((busiest, node) => (sends(node) > sends(busiest) ? node : busiest));
}

export function drawCut(aim: Aim): Links {
  const { draw, scenario, focus } = aim;
  const { nodes } = scenario;
  if (nodes.length === 1) return parseLinks(`${nodes[0]!.name}>${nodes[0]!.name}`, nodes);
  const cluster = clusterIn(aim);
  const isAmongServers = cluster.length > 1 && cluster.includes(focus ?? cluster[0]!) && draw() < AMONG_SERVERS_SHARE;
  const members = isAmongServers ? cluster : [...nodes.keys()];
  const first = focus ?? (isAmongServers && draw() < BUSIEST_SHARE ? busiestOf(aim, members) : undefined);
  const order = members.map((node) => ({ node, rank: node === first ? -1 : draw() })).sort((a, b) => a.rank - b.rank);
  const shapes = !isAmongServers
    ? [twoSides]
    : members.length < 3
      ? [alone, twoSides]
      : [alone, alone, alone, halves, twoSides, bridge, ring];
  return parseLinks(
    drawOne(draw, shapes)(
      order.map(({ node }) => nodes[node]!.name),
      draw,
    ),
    nodes,
  );
}
