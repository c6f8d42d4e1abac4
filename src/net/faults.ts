import type { ConnectionFilter } from '../spec/scenario.ts';
import type { Action } from '../world.ts';
import { refreshLink } from './link.ts';
import type { Network } from './network.ts';
import type { End, TcpSocket } from './tcp/connection.ts';
import { armKeepAlives } from './tcp/keep-alive.ts';
import { blackhole, sever } from './tcp/sever.ts';

/** A fault that is in force until it is healed. */
export type StandingFault = Action<'activate_partition' | 'degrade' | 'split' | 'dns'>;
export type NetworkAction = StandingFault | Action<'clear_partition' | 'reset' | 'blackhole'>;

function refresh(network: Network): void {
  const hosts = [...network.hosts, ...network.services.map(({ host }) => host)];
  for (const host of hosts) for (const link of host.links.values()) refreshLink(network, link);
  armKeepAlives(network);
}

/** For a listener, this is the connection that `accept` has just returned or is about to. */
function anchoredEnd(network: Network, socket: Partial<TcpSocket> | undefined): End | undefined {
  if (socket?.protocol !== 'tcp') return undefined;
  if (!socket.listener) return socket.end;
  const { queue, lastAccepted } = socket.listener;
  return queue[0] ?? (lastAccepted && network.ends.has(lastAccepted) ? lastAccepted : undefined);
}

function chosenEnds(network: Network, { node, port }: ConnectionFilter, anchoredSocket?: object): End[] {
  const anchored = node === undefined && port === undefined ? anchoredEnd(network, anchoredSocket) : undefined;
  return (anchored ? [anchored] : [...network.ends]).filter(
    (end) =>
      end.out.link.exposed &&
      end.state !== 'closed' &&
      (node === undefined || node === end.socket.host.node || node === end.remoteHost.node) &&
      (port === undefined || port === end.socket.local.port || port === end.remote.port),
  );
}

export function applyNetworkAction(network: Network, id: string, action: NetworkAction, anchoredSocket?: object): void {
  switch (action.type) {
    case 'reset':
      for (const end of chosenEnds(network, action, anchoredSocket)) {
        if (sever(network, end, action.mode)) network.firedIds.add(id);
      }
      return;
    case 'blackhole':
      for (const end of chosenEnds(network, action, anchoredSocket)) blackhole(network, end, id);
      return;
    case 'clear_partition':
      for (const [other, { type }] of network.faults) if (type === 'activate_partition') network.faults.delete(other);
      return refresh(network);
    default:
      network.faults.set(id, action);
      return refresh(network);
  }
}

/** A connection that was reset or blackholed stays so. */
export function healNetworkAction(network: Network, id: string): void {
  if (network.faults.delete(id)) refresh(network);
}
