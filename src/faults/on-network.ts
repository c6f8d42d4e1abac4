// What the faults of links and connections share. The network model carries them out.
import { applyNetworkAction, healNetworkAction, type NetworkAction } from '../net/faults.ts';
import { parseLinks } from '../spec/links.ts';
import type { ConnectionFilter, Links } from '../spec/scenario.ts';
import { drawInteger, drawOne } from '../timeline/fate.ts';
import { type Aim, sitesFor } from './aim.ts';
import type { Firing, Stage } from './stage.ts';

export const ON_NETWORK = {
  fire({ kernel }: Stage, _: object, { event }: Firing, socket?: object): boolean {
    applyNetworkAction(kernel.world.network, event.id, event.action as NetworkAction, socket);
    return true;
  },
  heal: ({ kernel }: Stage, _: object, { event }: Firing) => healNetworkAction(kernel.world.network, event.id),
  touched: ({ kernel }: Stage, { event }: Firing) => kernel.world.network.firedIds.has(event.id),
};

export const onLinks = (links?: Links) => (links ? ` on ${links.spec}` : '');

export function describeConnections({ node, port }: ConnectionFilter, names: string[], onSocket: boolean): string {
  if (onSocket && node === undefined && port === undefined) return 'that connection';
  return `every connection${node === undefined ? '' : ` of ${names[node]}`}${port === undefined ? '' : ` on port ${port}`}`;
}

export const sendingSites = (aim: Aim) => sitesFor(aim, ['connect', 'send']);

/** One node alone, or two random sides; both ways, or one. */
export function drawCut({ draw, scenario: { nodes } }: Aim): Links {
  const names = nodes.map((node) => node.name);
  if (names.length === 1) return parseLinks(`${names[0]}>${names[0]}`, nodes);
  const order = names.map((name) => ({ name, rank: draw() })).sort((a, b) => a.rank - b.rank);
  const size = draw() < 0.5 ? 1 : 1 + drawInteger(draw, names.length - 1);
  const [few, rest] = [order.slice(0, size), order.slice(size)].map((side) => side.map(({ name }) => name).join('+'));
  return parseLinks(drawOne(draw, [`${few}|${rest}`, `${few}|${rest}`, `${few}>${rest}`, `${rest}>${few}`]), nodes);
}
