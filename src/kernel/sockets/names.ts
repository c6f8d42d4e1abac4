// `struct sockaddr` in its several shapes, and how it passes to and from a guest.
import ipaddr from 'ipaddr.js';
import { EAFNOSUPPORT, EINVAL } from '../../base/errno.ts';
import { type Endpoint, familyOf, type IpFamily } from '../../net/address.ts';
import { type Call, fail } from '../call.ts';
import { AF_UNIX, IP_DOMAINS } from './constants.ts';

const LARGEST_NAME_BYTES = 128;
const LARGEST_UNIX_NAME_BYTES = 110;
const DOT = '.'.charCodeAt(0);
const ZERO = '0'.charCodeAt(0);

/** A copy, so it outlives later loads. */
export function loadName(call: Call, address: number, lengthBytes: number): Buffer {
  if (lengthBytes < 2 || lengthBytes > LARGEST_NAME_BYTES) fail(EINVAL);
  return Buffer.from(call.load(address, lengthBytes));
}

/** Reads a `socklen_t` that says how much room there is. */
export function loadRoom(call: Call, address: number): number {
  const roomBytes = call.load(address, 4).readInt32LE(0);
  return roomBytes < 0 ? fail(EINVAL) : roomBytes;
}

/** Stores as much of a name as fits, and its whole length. */
export function storeName(call: Call, name: Uint8Array, address: number, lengthAddress: number, roomBytes: number) {
  if (roomBytes > 0 && name.length > 0) {
    call.store(address, name.length > roomBytes ? name.subarray(0, roomBytes) : name);
  }
  call.reserve(lengthAddress, 4).writeInt32LE(name.length);
}

export function readAddress(bytes: Buffer, offset: number, family: IpFamily): string {
  if (family === 4) return `${bytes[offset]}.${bytes[offset + 1]}.${bytes[offset + 2]}.${bytes[offset + 3]}`;
  const address = new ipaddr.IPv6([...bytes.subarray(offset, offset + 16)]);
  return address.isIPv4MappedAddress() ? address.toIPv4Address().toString() : address.toRFC5952String();
}

/** The bytes must be zero beforehand. */
export function writeAddress(bytes: Buffer, offset: number, address: string, family: IpFamily): void {
  if (familyOf(address) === 6) return bytes.set(ipaddr.IPv6.parse(address).toByteArray(), offset);
  if (family === 6) bytes.writeUInt16BE(0xffff, offset + 10);
  // Every datagram comes this way, and a general parser would cost more than the rest of its delivery.
  for (let index = 0, at = family === 6 ? offset + 12 : offset; index < address.length; index++) {
    const code = address.charCodeAt(index);
    if (code === DOT) at++;
    else bytes[at] = bytes[at]! * 10 + code - ZERO;
  }
}

export function decodeEndpoint(name: Buffer, family: IpFamily): Endpoint {
  if (name.length < (family === 4 ? 16 : 24)) fail(EINVAL);
  if (name.readUInt16LE(0) !== IP_DOMAINS[family]) fail(EAFNOSUPPORT);
  return { address: readAddress(name, family === 4 ? 4 : 8, family), port: name.readUInt16BE(2) };
}

export function encodeEndpoint({ address, port }: Endpoint, family: IpFamily): Buffer {
  const name = Buffer.alloc(family === 4 ? 16 : 28);
  name.writeUInt16LE(IP_DOMAINS[family], 0);
  name.writeUInt16BE(port, 2);
  writeAddress(name, family === 4 ? 4 : 8, address, family);
  return name;
}

export function isAbstract(unixName: string): boolean {
  return unixName.startsWith('\0');
}

export function decodeUnixName(name: Buffer): string {
  if (name.length > LARGEST_UNIX_NAME_BYTES || name.readUInt16LE(0) !== AF_UNIX) fail(EINVAL);
  const text = name.toString('latin1', 2);
  return isAbstract(text) ? text : text.split('\0', 1)[0]!;
}

export function encodeUnixName(text: string): Buffer {
  const name = Buffer.alloc(2 + text.length + (text === '' || isAbstract(text) ? 0 : 1));
  name.writeUInt16LE(AF_UNIX, 0);
  name.write(text, 2, 'latin1');
  return name;
}
