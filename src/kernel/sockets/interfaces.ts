// The SIOCGIF* ioctls, which any socket answers.
import { ENODEV } from '../../base/errno.ts';
import { ANY } from '../../net/address.ts';
import type { Host } from '../../net/host.ts';
import { interfacesOf, type NetworkInterface } from '../../net/interfaces.ts';
import type { Call } from '../call.ts';
import { int32, readLong } from '../integers.ts';
import { encodeEndpoint } from './names.ts';

const SIOCGIFNAME = 0x8910;
const SIOCGIFCONF = 0x8912;
const NAME_BYTES = 16;
const IFREQ_BYTES = 40;
const IFF_UP = 0x1;
const IFF_BROADCAST = 0x2;
const IFF_LOOPBACK = 0x8;
const IFF_RUNNING = 0x40;
const IFF_MULTICAST = 0x1000;
const IFF_LOWER_UP = 0x10000;
const ARPHRD_ETHER = 1;
const ARPHRD_LOOPBACK = 772;

export function interfaceFlags({ loopback }: NetworkInterface): number {
  return IFF_UP | IFF_RUNNING | IFF_LOWER_UP | (loopback ? IFF_LOOPBACK : IFF_BROADCAST | IFF_MULTICAST);
}

export function hardwareType({ loopback }: NetworkInterface): number {
  return loopback ? ARPHRD_LOOPBACK : ARPHRD_ETHER;
}

const ipv4Name = (address: string) => encodeEndpoint({ address, port: 0 }, 4);
const uint16 = (value: number) => int32(value).subarray(0, 2);

function netmask({ addresses }: NetworkInterface): Buffer {
  const name = ipv4Name(ANY[4]);
  name.writeInt32BE(-1 << (32 - addresses[0]!.prefixBits), 4);
  return name;
}

const FIELDS: Partial<Record<number, (device: NetworkInterface) => Uint8Array>> = {
  0x8913: (device) => uint16(interfaceFlags(device)), // SIOCGIFFLAGS
  0x8915: ({ addresses }) => ipv4Name(addresses[0]!.address), // SIOCGIFADDR
  0x8917: ({ addresses }) => ipv4Name(addresses[0]!.address), // SIOCGIFDSTADDR
  0x891d: () => int32(0), // SIOCGIFMETRIC
  0x8942: () => int32(1000), // SIOCGIFTXQLEN
  0x8970: () => Buffer.alloc(24), // SIOCGIFMAP
  0x8919: ({ addresses }) => ipv4Name(addresses[0]!.broadcast ?? ANY[4]), // SIOCGIFBRDADDR
  0x891b: netmask, // SIOCGIFNETMASK
  0x8921: ({ mtuBytes }) => int32(mtuBytes), // SIOCGIFMTU
  0x8927: (device) => Buffer.from([...uint16(hardwareType(device)), ...device.hardwareAddress]), // SIOCGIFHWADDR
  0x8933: ({ index }) => int32(index), // SIOCGIFINDEX
};

function listInterfaces(call: Call, devices: NetworkInterface[], address: number): number {
  const request = call.load(address, 16);
  const roomBytes = Math.max(0, request.readInt32LE(0));
  const listAddress = readLong(request, 8);
  const listed = listAddress === 0 ? devices : devices.slice(0, Math.floor(roomBytes / IFREQ_BYTES));
  if (listAddress !== 0) {
    listed.forEach(({ name, addresses }, index) => {
      const entry = call.reserve(listAddress + index * IFREQ_BYTES, IFREQ_BYTES);
      entry.write(name);
      entry.set(ipv4Name(addresses[0]!.address), NAME_BYTES);
    });
  }
  call.store(address, int32(listed.length * IFREQ_BYTES));
  return 0;
}

export function interfaceIoctl(call: Call, host: Host, request: number, address: number): number | undefined {
  const devices = interfacesOf(host);
  if (request === SIOCGIFCONF) return listInterfaces(call, devices, address);
  const field = FIELDS[request];
  if (!field && request !== SIOCGIFNAME) return undefined;
  const query = call.load(address, IFREQ_BYTES);
  const name = query.toString('latin1', 0, NAME_BYTES).split('\0')[0];
  const index = query.readInt32LE(NAME_BYTES);
  const device = devices.find((each) => (field ? each.name === name : each.index === index));
  if (!device) return -ENODEV;
  if (field) call.store(address + NAME_BYTES, field(device));
  else call.reserve(address, NAME_BYTES).write(device.name);
  return 0;
}
