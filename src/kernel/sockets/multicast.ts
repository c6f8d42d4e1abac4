// The multicast options. All of a node's interfaces hear the same groups, so the one named is only checked.
import { EADDRNOTAVAIL, ENODEV, EPROTO } from '../../base/errno.ts';
import { ANY, type IpFamily, isPrivateLoopback } from '../../net/address.ts';
import { interfacesOf } from '../../net/interfaces.ts';
import { joinGroup, leaveGroup } from '../../net/multicast.ts';
import { int32 } from '../integers.ts';
import { readAddress } from './names.ts';
import { flag, inert, modelled, type Option, readInteger, sized, within } from './option.ts';
import type { Socket } from './protocol.ts';

interface Membership {
  group: string;
  source?: string;
  /** The interface's address or index. */
  via: string | number;
}

function hasInterface({ host }: Socket, via: string | number): boolean {
  if (typeof via === 'number') return via === 0 || interfacesOf(host).some(({ index }) => index === via);
  return via === ANY[4] || via === host.address || isPrivateLoopback(host, via);
}

/** The options to join and to leave that take one kind of request. */
function memberships(sizeBytes: number, parse: (request: Buffer) => Membership): [Option, Option] {
  const option = (change: typeof joinGroup): Option => ({
    set(socket, value) {
      if (socket.protocol !== 'udp') return -EPROTO;
      const { group, source, via } = parse(sized(value, sizeBytes));
      return hasInterface(socket, via) ? change(socket, group, source) : -ENODEV;
    },
  });
  return [option(joinGroup), option(leaveGroup)];
}

const [addMembership, dropMembership] = memberships(8, (request) => ({
  group: readAddress(request, 0, 4),
  via: readAddress(request, 4, 4),
}));
const [addSourceMembership, dropSourceMembership] = memberships(12, (request) => ({
  group: readAddress(request, 0, 4),
  via: readAddress(request, 4, 4),
  source: readAddress(request, 8, 4),
}));
const [addIpv6Membership, dropIpv6Membership] = memberships(20, (request) => ({
  group: readAddress(request, 0, 6),
  via: request.readInt32LE(16),
}));

/** MCAST_JOIN_GROUP and its kin, which name addresses by `struct sockaddr_storage`. */
function genericMemberships(family: IpFamily): Record<number, Option> {
  const addressAt = family === 4 ? 4 : 8;
  const parse = (request: Buffer) => ({
    via: request.readInt32LE(0),
    group: readAddress(request, 8 + addressAt, family),
  });
  const [join, leave] = memberships(136, parse);
  const [joinSource, leaveSource] = memberships(264, (request) => ({
    ...parse(request),
    source: readAddress(request, 136 + addressAt, family),
  }));
  return { 42: join, 45: leave, 46: joinSource, 47: leaveSource };
}

export const ipv4MulticastOptions: Record<number, Option> = {
  32: {
    // IP_MULTICAST_IF, from a bare address or from an `ip_mreq`.
    get: () => int32(0),
    set: (socket, value) =>
      hasInterface(socket, readAddress(sized(value, 4), value.length >= 8 ? 4 : 0, 4)) ? 0 : -EADDRNOTAVAIL,
  },
  33: inert('IP_MULTICAST_TTL', 1, within(0, 255, 1)),
  34: modelled('multicastLoop', flag),
  35: addMembership,
  36: dropMembership,
  39: addSourceMembership,
  40: dropSourceMembership,
  ...genericMemberships(4),
};

export const ipv6MulticastOptions: Record<number, Option> = {
  17: {
    // IPV6_MULTICAST_IF
    get: () => int32(0),
    set: (socket, value) => (hasInterface(socket, readInteger(value)) ? 0 : -ENODEV),
  },
  18: inert('IPV6_MULTICAST_HOPS', 1, within(0, 255, 1)),
  19: modelled('multicastLoop', within(0, 1)),
  20: addIpv6Membership,
  21: dropIpv6Membership,
  ...genericMemberships(6),
};
