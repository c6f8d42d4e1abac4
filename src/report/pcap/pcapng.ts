// The pcapng format, which unlike plain pcap has room for host names and for a comment on a packet.
const BLOCKS = { section: 0x0a0d0d0a, interface: 1, names: 4, packet: 6 };
const BYTE_ORDER_MARK = 0x1a2b3c4d;
const VERSION_1_0 = 1;
const UNKNOWN = 0xffffffff;
const RAW_IP = 101;
const END = 0;
const COMMENT = 1;
const IPV4_NAME = 1;
const INTERFACE_NAME = 2;
const TIME_RESOLUTION = 9;
const NANOSECONDS = Buffer.of(9);

const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const padded = (bytes: Buffer) => Buffer.concat([bytes], (bytes.length + 3) & ~3);

function option(code: number, value: Buffer = Buffer.alloc(0)): Buffer {
  return Buffer.concat([words(code | (value.length << 16)), padded(value)]);
}

function block(type: number, ...parts: Buffer[]): Buffer {
  const sizeBytes = parts.reduce((sum, part) => sum + part.length, 12);
  return Buffer.concat([words(type, sizeBytes), ...parts, words(sizeBytes)]);
}

export function fileHeader(hosts: { name: string; address: Buffer }[]): Buffer {
  const names = hosts.map(({ name, address }) => option(IPV4_NAME, Buffer.concat([address, Buffer.from(`${name}\0`)])));
  return Buffer.concat([
    block(BLOCKS.section, words(BYTE_ORDER_MARK, VERSION_1_0, UNKNOWN, UNKNOWN)),
    block(BLOCKS.names, ...names, option(END)),
  ]);
}

/** Interfaces are numbered from 0, in the order of these blocks. */
export function interfaceBlock(name: string): Buffer {
  const options = [option(INTERFACE_NAME, Buffer.from(name)), option(TIME_RESOLUTION, NANOSECONDS), option(END)];
  return block(BLOCKS.interface, words(RAW_IP, 0), ...options);
}

export function packetBlock(interfaceNumber: number, epochNs: bigint, bytes: Buffer, comment?: string): Buffer {
  const time = [Number(epochNs >> 32n), Number(BigInt.asUintN(32, epochNs))];
  const options = comment === undefined ? [] : [option(COMMENT, Buffer.from(comment)), option(END)];
  return block(BLOCKS.packet, words(interfaceNumber, ...time, bytes.length, bytes.length), padded(bytes), ...options);
}
