import type { Endpoint } from './address.ts';
import type { Drop, Passage } from './transit.ts';

// As in a TCP header.
export const FIN = 0x01;
export const SYN = 0x02;
export const RST = 0x04;
export const ACK = 0x10;

/** One packet, for the trace and for pcap. Bare acknowledgements are not modelled, so few appear. */
export interface Packet {
  protocol: 'tcp' | 'udp';
  /** A node's index, or a negative number for the broker or a real service. */
  fromNode: number;
  toNode: number;
  source: Endpoint;
  destination: Endpoint;
  sentNs: bigint;
  arrivalNs: bigint | undefined;
  fate: 'delivered' | Drop;
  /** TCP's flags and its relative sequence and acknowledgement numbers. All are 0 for UDP. */
  flags: number;
  sequence: number;
  acknowledged: number;
  bytes: Uint8Array;
}

export function describePassage(passage: Passage): Pick<Packet, 'arrivalNs' | 'fate'> {
  return typeof passage === 'bigint'
    ? { arrivalNs: passage, fate: 'delivered' }
    : { arrivalNs: undefined, fate: passage };
}
