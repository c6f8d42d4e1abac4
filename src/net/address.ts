// Addresses are canonical strings. An IPv4-mapped address is kept as plain IPv4, and only a socket's family maps it.

export interface Endpoint {
  address: string;
  port: number;
}

export type IpFamily = 4 | 6;

export const ANY = { 4: '0.0.0.0', 6: '::' } as const;
export const LOOPBACK = { 4: '127.0.0.1', 6: '::1' } as const;
export const NODE_PREFIX = '127.10.';
export const NODE_BROADCAST = '127.10.255.255';
export const LOOPBACK_BROADCAST = '127.255.255.255';

export function nodeAddress(index: number): string {
  return `${NODE_PREFIX}${(index + 1) >> 8}.${(index + 1) & 0xff}`;
}

export function familyOf(address: string): IpFamily {
  return address.includes(':') ? 6 : 4;
}

export function isWildcard(address: string): boolean {
  return address === ANY[4] || address === ANY[6];
}

/** Whether it is one of the addresses that each node has for itself alone. */
export function isPrivateLoopback(address: string): boolean {
  return address === LOOPBACK[6] || (address.startsWith('127.') && !address.startsWith(NODE_PREFIX));
}

export function isBroadcast(address: string): boolean {
  return address === '255.255.255.255' || address === NODE_BROADCAST || address === LOOPBACK_BROADCAST;
}

export function isMulticast(address: string): boolean {
  return /^(2(2[4-9]|3\d)\.|ff[\da-f]{2}:)/.test(address);
}

export function formatEndpoint({ address, port }: Endpoint): string {
  return familyOf(address) === 6 ? `[${address}]:${port}` : `${address}:${port}`;
}
