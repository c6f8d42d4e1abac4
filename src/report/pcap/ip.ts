// Gives a simulated packet the headers that it would have had on a wire.
import ipaddr from 'ipaddr.js';
import { familyOf } from '../../net/address.ts';
import { FIN, type Packet } from '../../net/tap.ts';

/** The model's segments can be larger than IP's length field allows. */
const LARGEST_SEGMENT_BYTES = 65_000;
const PROTOCOLS = { tcp: { number: 6, checksumAt: 16 }, udp: { number: 17, checksumAt: 6 } };
const PUSH = 0x08;
const HOP_LIMIT = 64;
const DONT_FRAGMENT = 0x4000;
const WINDOW = 0xffff;
/** The largest scale, so that Wireshark never takes the window for full. */
const WINDOW_SCALE_OPTION = [1, 3, 3, 14];

export const addressBytes = (address: string) => Buffer.from(ipaddr.parse(address).toByteArray());

function checksum(bytes: Buffer): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += 2) sum += (bytes[at]! << 8) | (bytes[at + 1] ?? 0);
  return 0xffff - (sum % 0xffff);
}

function transportHeader({ protocol, source, destination, flags, sequence, acknowledged, bytes }: Packet): Buffer {
  const options = protocol === 'tcp' && sequence === 0 ? WINDOW_SCALE_OPTION : [];
  const header = Buffer.concat([Buffer.alloc(protocol === 'tcp' ? 20 : 8), Buffer.from(options)]);
  header.writeUInt16BE(source.port, 0);
  header.writeUInt16BE(destination.port, 2);
  if (protocol === 'udp') {
    header.writeUInt16BE(header.length + bytes.length, 4);
    return header;
  }
  header.writeUInt32BE(sequence >>> 0, 4);
  header.writeUInt32BE(acknowledged >>> 0, 8);
  header.writeUInt16BE(((header.length / 4) << 12) | flags | (bytes.length > 0 ? PUSH : 0), 12);
  header.writeUInt16BE(WINDOW, 14);
  return header;
}

function ipHeader(family: 4 | 6, addresses: Buffer, protocol: number, payloadBytes: number): Buffer {
  const header = Buffer.concat([Buffer.alloc(family === 4 ? 12 : 8), addresses]);
  if (family === 6) {
    header.set([0x60, 0, 0, 0, payloadBytes >> 8, payloadBytes & 0xff, protocol, HOP_LIMIT]);
    return header;
  }
  header[0] = 0x45;
  header.writeUInt16BE(header.length + payloadBytes, 2);
  header.writeUInt16BE(DONT_FRAGMENT, 6);
  header.set([HOP_LIMIT, protocol], 8);
  header.writeUInt16BE(checksum(header), 10);
  return header;
}

function encode(packet: Packet): Buffer {
  const { number, checksumAt } = PROTOCOLS[packet.protocol];
  const addresses = Buffer.concat([packet.source, packet.destination].map(({ address }) => addressBytes(address)));
  const payload = Buffer.concat([transportHeader(packet), packet.bytes]);
  const pseudoHeader = Buffer.concat([addresses, Buffer.of(0, number, payload.length >> 8, payload.length & 0xff)]);
  payload.writeUInt16BE(checksum(Buffer.concat([pseudoHeader, payload])), checksumAt);
  return Buffer.concat([ipHeader(familyOf(packet.destination.address), addresses, number, payload.length), payload]);
}

export function* ipPackets(packet: Packet): Generator<Buffer> {
  let { bytes, sequence } = packet;
  while (packet.protocol === 'tcp' && bytes.length > LARGEST_SEGMENT_BYTES) {
    yield encode({ ...packet, bytes: bytes.subarray(0, LARGEST_SEGMENT_BYTES), sequence, flags: packet.flags & ~FIN });
    bytes = bytes.subarray(LARGEST_SEGMENT_BYTES);
    sequence = sequence + LARGEST_SEGMENT_BYTES;
  }
  yield encode({ ...packet, bytes, sequence });
}
