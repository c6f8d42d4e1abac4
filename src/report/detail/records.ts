// The binary records of a run folder's `detail/`. Times are doubles, since they are only ever shown.
import { isService } from '../../net/link.ts';
import type { Packet } from '../../net/tap.ts';
import type { Ring } from './ring.ts';

export const MESSAGE_BYTES = 96;
export const WRITE_BYTES = 24;
const PREVIEW_OFFSET = 32;
const FATES: Packet['fate'][] = ['delivered', 'lost', 'cut', 'blackholed'];

/** A packet, with no more than the start of its bytes. */
export interface Message extends Pick<Packet, 'protocol' | 'fromNode' | 'toNode' | 'fate' | 'flags'> {
  sentNs: number;
  arrivalNs: number;
  sizeBytes: number;
  sourcePort: number;
  destinationPort: number;
  preview: Buffer;
}

/** When a part of a node's log was written. */
export interface Write {
  atNs: number;
  node: number;
  offsetBytes: number;
  sizeBytes: number;
}

export function addMessage(ring: Ring, packet: Packet): void {
  const at = ring.add();
  const { view } = ring;
  const { bytes } = packet;
  // What a guest first sends to a real service is often a real password.
  const previewBytes = isService(packet.toNode) ? 0 : Math.min(bytes.length, MESSAGE_BYTES - PREVIEW_OFFSET);
  view.setFloat64(at, Number(packet.sentNs));
  view.setFloat64(at + 8, Number(packet.arrivalNs ?? packet.sentNs));
  view.setUint32(at + 16, bytes.length);
  view.setInt16(at + 20, packet.fromNode);
  view.setInt16(at + 22, packet.toNode);
  view.setUint16(at + 24, packet.source.port);
  view.setUint16(at + 26, packet.destination.port);
  view.setUint8(at + 28, packet.flags);
  view.setUint8(at + 29, Number(packet.protocol === 'udp'));
  view.setUint8(at + 30, FATES.indexOf(packet.fate));
  view.setUint8(at + 31, previewBytes);
  for (let index = 0; index < previewBytes; index++) ring.bytes[at + PREVIEW_OFFSET + index] = bytes[index]!;
}

export function decodeMessage(record: Buffer): Message {
  return {
    sentNs: record.readDoubleBE(0),
    arrivalNs: record.readDoubleBE(8),
    sizeBytes: record.readUInt32BE(16),
    fromNode: record.readInt16BE(20),
    toNode: record.readInt16BE(22),
    sourcePort: record.readUInt16BE(24),
    destinationPort: record.readUInt16BE(26),
    flags: record[28]!,
    protocol: record[29] ? 'udp' : 'tcp',
    fate: FATES[record[30]!]!,
    preview: record.subarray(PREVIEW_OFFSET, PREVIEW_OFFSET + record[31]!),
  };
}

export function addWrite(ring: Ring, { atNs, node, offsetBytes, sizeBytes }: Write): void {
  const at = ring.add();
  const { view } = ring;
  view.setFloat64(at, atNs);
  view.setFloat64(at + 8, offsetBytes);
  view.setUint32(at + 16, sizeBytes);
  view.setUint32(at + 20, node);
}

export function decodeWrite(record: Buffer): Write {
  return {
    atNs: record.readDoubleBE(0),
    offsetBytes: record.readDoubleBE(8),
    sizeBytes: record.readUInt32BE(16),
    node: record.readUInt32BE(20),
  };
}
