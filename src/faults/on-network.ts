// What the faults of links and connections share. The network model carries them out.
import { applyNetworkAction, healNetworkAction, type NetworkAction } from '../net/faults.ts';
import type { ConnectionFilter, Links } from '../spec/scenario.ts';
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
