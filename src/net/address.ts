// Addresses are canonical strings. An IPv4-mapped address is kept as plain IPv4, and only a socket's family maps it.

import type { NetworkSpec } from '../spec/scenario.ts';
import { addressIn, DEFAULT_SUBNET, holds, type Subnet } from '../spec/subnet.ts';
import type { Host } from './host.ts';

export interface Endpoint {
  address: string;
  port: number;
}

export type IpFamily = 4 | 6;

export const ANY = { 4: '0.0.0.0', 6: '::' } as const;
export const LOOPBACK = { 4: '127.0.0.1', 6: '::1' } as const;
export const LOOPBACK_BROADCAST = '127.255.255.255';

export const subnetOf = (network: NetworkSpec) => network.subnet ?? DEFAULT_SUBNET;
export const nodeAddress = (subnet: Subnet, index: number) => addressIn(subnet, index + 1);

export function familyOf(address: string): IpFamily {
  return address.includes(':') ? 6 : 4;
}

export function isWildcard(address: string): boolean {
  return address === ANY[4] || address === ANY[6];
}

/** Whether it is one of the addresses that each node has for itself alone. */
export function isPrivateLoopback({ subnet }: Host, address: string): boolean {
  if (address === LOOPBACK[4] || address === LOOPBACK[6]) return true;
  return address.startsWith('127.') && !holds(subnet, address);
}

export function isBroadcast({ broadcast }: Host, address: string): boolean {
  return address === '255.255.255.255' || address === broadcast || address === LOOPBACK_BROADCAST;
}

export function isMulticast(address: string): boolean {
  return /^(2(2[4-9]|3\d)\.|ff[\da-f]{2}:)/.test(address);
}

export function formatEndpoint({ address, port }: Endpoint): string {
  return familyOf(address) === 6 ? `[${address}]:${port}` : `${address}:${port}`;
}
