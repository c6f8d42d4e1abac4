// The IPv4 addresses that nodes have.
import { isIPv4 } from 'node:net';
import { UsageError } from '../base/errors.ts';

export interface Subnet {
  /** Its own address, as a number. */
  first: number;
  prefixBits: number;
}

const toNumber = (address: string) => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
export const sizeOf = ({ prefixBits }: Subnet) => 2 ** (32 - prefixBits);

export function addressIn({ first }: Subnet, offset: number): string {
  return [24, 16, 8, 0].map((shift) => ((first + offset) >>> shift) & 0xff).join('.');
}

export function holds(subnet: Subnet, address: string): boolean {
  const offset = toNumber(address) - subnet.first;
  return offset >= 0 && offset < sizeOf(subnet);
}

/** The addresses from here up stand in for allowed services, and those below are for nodes. */
export const servicesOffset = (subnet: Subnet) => sizeOf(subnet) - Math.max(sizeOf(subnet) / 128, 64);

export const formatSubnet = (subnet: Subnet) => `${addressIn(subnet, 0)}/${subnet.prefixBits}`;

export function parseSubnet(written: string): Subnet {
  const [, address = '', bits] = /^(.+)\/(\d+)$/.exec(written.trim()) ?? [];
  const subnet = { first: toNumber(address), prefixBits: Number(bits) };
  if (!isIPv4(address) || subnet.prefixBits < 8 || subnet.prefixBits > 24) {
    throw new UsageError(`"${written}" is not an IPv4 subnet of /8 to /24; write it like "172.18.0.0/16"`);
  }
  const hostPart = subnet.first % sizeOf(subnet);
  if (hostPart > 0) {
    const meant = formatSubnet({ ...subnet, first: subnet.first - hostPart });
    throw new UsageError(`"${written}" is an address inside a subnet; write "${meant}"`);
  }
  if (subnet.first < toNumber('1.0.0.0') || subnet.first >= toNumber('224.0.0.0') || holds(subnet, '127.0.0.1')) {
    throw new UsageError(`"${written}" holds addresses that no node can have; use a private subnet`);
  }
  return subnet;
}

export const DEFAULT_SUBNET = parseSubnet('10.10.0.0/16');
