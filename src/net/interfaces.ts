import { type IpFamily, LOOPBACK } from './address.ts';
import type { Host } from './host.ts';

export interface NetworkInterface {
  index: number;
  name: string;
  loopback: boolean;
  mtuBytes: number;
  hardwareAddress: number[];
  /** IPv4 comes first. */
  addresses: { family: IpFamily; address: string; prefixBits: number; broadcast?: string }[];
}

export function interfacesOf(host: Host): NetworkInterface[] {
  return [
    {
      index: 1,
      name: 'lo',
      loopback: true,
      mtuBytes: 65_536,
      hardwareAddress: [0, 0, 0, 0, 0, 0],
      addresses: [
        { family: 4, address: LOOPBACK[4], prefixBits: 8 },
        { family: 6, address: LOOPBACK[6], prefixBits: 128 },
      ],
    },
    {
      index: 2,
      name: 'eth0',
      loopback: false,
      mtuBytes: 1500,
      hardwareAddress: [2, 0, ...host.address.split('.').map(Number)],
      addresses: [{ family: 4, address: host.address, prefixBits: host.subnet.prefixBits, broadcast: host.broadcast }],
    },
  ];
}
