// The messages of NETLINK_ROUTE.
import { EOPNOTSUPP, EPERM } from '../../base/errno.ts';
import type { IpFamily } from '../../net/address.ts';
import { interfacesOf, type NetworkInterface } from '../../net/interfaces.ts';
import type { Call } from '../call.ts';
import { int32 } from '../integers.ts';
import { AF_UNSPEC, IP_DOMAINS } from './constants.ts';
import { hardwareType, interfaceFlags } from './interfaces.ts';
import { writeAddress } from './names.ts';
import type { NetlinkSocket } from './netlink.ts';

export const NETLINK_HEADER_BYTES = 16;

const NLMSG_ERROR = 2;
const NLMSG_DONE = 3;
const NLM_F_MULTI = 2;
const RTM_NEWLINK = 16;
const RTM_GETLINK = 18;
const RTM_NEWADDR = 20;
const RTM_GETADDR = 22;
const RTM_NEWROUTE = 24;
const RTM_GETROUTE = 26;
/** Each family of requests has the four types new, delete, get and set, in this order. */
const GET = 2;
const NLM_F_DUMP = 0x300;
const RTA_DST = 1;
const RTA_OIF = 4;
const RTA_PREFSRC = 7;
const RT_TABLE_MAIN = 254;
const RTPROT_KERNEL = 2;
const RT_SCOPE_LINK = 253;
const RTN_UNICAST = 1;
const IFLA_ADDRESS = 1;
const IFLA_IFNAME = 3;
const IFLA_MTU = 4;
const IFA_ADDRESS = 1;
const IFA_LOCAL = 2;
const IFA_LABEL = 3;
const IFA_BROADCAST = 4;
const IFA_F_PERMANENT = 0x80;
const RT_SCOPE_UNIVERSE = 0;
const RT_SCOPE_HOST = 254;

function attribute(type: number, value: Uint8Array): Buffer {
  const bytes = Buffer.alloc(4 + Math.ceil(value.length / 4) * 4);
  bytes.writeUInt16LE(4 + value.length, 0);
  bytes.writeUInt16LE(type, 2);
  bytes.set(value, 4);
  return bytes;
}

function addressAttribute(type: number, address: string, family: IpFamily): Buffer {
  const value = Buffer.alloc(family === 4 ? 4 : 16);
  writeAddress(value, 0, address, family);
  return attribute(type, value);
}

function describeLink(device: NetworkInterface): Buffer[] {
  const header = Buffer.alloc(16);
  header.writeUInt16LE(hardwareType(device), 2);
  header.writeInt32LE(device.index, 4);
  header.writeUInt32LE(interfaceFlags(device), 8);
  return [
    header,
    attribute(IFLA_IFNAME, Buffer.from(`${device.name}\0`)),
    attribute(IFLA_MTU, int32(device.mtuBytes)),
    attribute(IFLA_ADDRESS, Buffer.from(device.hardwareAddress)),
  ];
}

function describeAddresses(device: NetworkInterface, wanted: IpFamily): Buffer[][] {
  const scope = device.loopback ? RT_SCOPE_HOST : RT_SCOPE_UNIVERSE;
  return device.addresses
    .filter(({ family }) => family === wanted)
    .map(({ family, address, prefixBits, broadcast }) => [
      Buffer.from([IP_DOMAINS[family], prefixBits, IFA_F_PERMANENT, scope]),
      int32(device.index),
      addressAttribute(IFA_ADDRESS, address, family),
      ...(family === 4 ? [addressAttribute(IFA_LOCAL, address, family)] : []),
      ...(broadcast ? [addressAttribute(IFA_BROADCAST, broadcast, family)] : []),
      ...(family === 4 ? [attribute(IFA_LABEL, Buffer.from(`${device.name}\0`))] : []),
    ]);
}

/** The way to the other nodes. There is no default route, since nothing else can be reached. */
function describeRoutes({ index, loopback, addresses }: NetworkInterface): Buffer[][] {
  return (loopback ? [] : addresses).map(({ family, address, prefixBits }) => {
    const subnet = addressAttribute(RTA_DST, address, family);
    subnet.writeInt32BE(subnet.readInt32BE(4) & (-1 << (32 - prefixBits)), 4);
    return [
      Buffer.from([
        IP_DOMAINS[family],
        prefixBits,
        0,
        0,
        RT_TABLE_MAIN,
        RTPROT_KERNEL,
        RT_SCOPE_LINK,
        RTN_UNICAST,
        0,
        0,
        0,
        0,
      ]),
      subnet,
      addressAttribute(RTA_PREFSRC, address, family),
      attribute(RTA_OIF, int32(index)),
    ];
  });
}

/** The datagrams that the kernel sends back. */
export function answerRequest(call: Call, socket: NetlinkSocket, request: Buffer): Buffer[] {
  const message = (type: number, parts: Buffer[]) => {
    const bytes = Buffer.concat([Buffer.alloc(NETLINK_HEADER_BYTES), ...parts]);
    bytes.writeUInt32LE(bytes.length, 0);
    bytes.writeUInt16LE(type, 4);
    bytes.writeUInt16LE(type === NLMSG_ERROR ? 0 : NLM_F_MULTI, 6);
    bytes.writeUInt32LE(request.readUInt32LE(8), 8);
    bytes.writeUInt32LE(socket.portId, 12);
    return bytes;
  };
  const dump = (type: number, entries: Buffer[][]) => [
    ...(entries.length > 0 ? [Buffer.concat(entries.map((parts) => message(type, parts)))] : []),
    message(NLMSG_DONE, [int32(0)]),
  ];
  const refusal = (errno: number) => [message(NLMSG_ERROR, [int32(-errno), request.subarray(0, NETLINK_HEADER_BYTES)])];

  const devices = interfacesOf(socket.host);
  const type = request.readUInt16LE(4);
  const domain = request[NETLINK_HEADER_BYTES] ?? AF_UNSPEC;
  if (type >= RTM_NEWLINK && type % 4 !== GET) return refusal(EPERM);
  if (type === RTM_GETLINK) return dump(RTM_NEWLINK, devices.map(describeLink));
  if (type === RTM_GETADDR) {
    const only = ([4, 6] as const).find((family) => IP_DOMAINS[family] === domain);
    const families = only ? [only] : ([4, 6] as const);
    const entries = families.flatMap((family) => devices.flatMap((device) => describeAddresses(device, family)));
    return dump(RTM_NEWADDR, entries);
  }
  if (!(request.readUInt16LE(6) & NLM_F_DUMP)) {
    call.outside.unsupported(type === RTM_GETROUTE ? 'a netlink look-up of one route' : `netlink request ${type}`);
    return refusal(EOPNOTSUPP);
  }
  // A node has no neighbours, rules or queueing disciplines to list.
  return dump(RTM_NEWROUTE, type === RTM_GETROUTE && domain !== IP_DOMAINS[6] ? devices.flatMap(describeRoutes) : []);
}
