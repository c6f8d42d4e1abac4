import type { RunFolder } from '../../folder/reader.ts';
import { isService, OUTSIDE, serviceIndex } from '../../net/link.ts';
import { FIN, RST, SYN } from '../../net/tap.ts';
import { formatHostPort } from '../../spec/host-port.ts';
import { decodeMessage, type Message, MESSAGE_BYTES } from '../detail/records.ts';
import { decodeAll } from '../detail/ring.ts';
import type { Entry } from '../story.ts';

export const DROPS = { lost: 'lost', cut: 'stopped by a partition', blackholed: 'swallowed by a blackhole' };
const FLAG_NAMES = Object.entries({ SYN, FIN, RST });
const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r' };

function describe({ protocol, sourcePort, destinationPort, flags, sizeBytes, preview, fate }: Message): string {
  const start = preview.toString('latin1').replace(/[^ -~]/g, (character) => ESCAPES[character] ?? '·');
  return [
    fate !== 'delivered' && `${DROPS[fate]}:`,
    `${protocol} ${sourcePort}→${destinationPort}`,
    ...FLAG_NAMES.map(([name, flag]) => flags & flag && name),
    sizeBytes > 0 && `${sizeBytes} B`,
    start && `${start}${sizeBytes > preview.length ? '…' : ''}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Adds to `lanes` those parties that are no node. */
export function messageEntries({ schedule, inputs }: RunFolder, records: Buffer, lanes: string[]): Entry[] {
  const hadVisitors = inputs.some(({ input }) => input.type === 'connect');
  // The observer's own traffic would only repeat its samples.
  const isObserver = (node: number) => node >= schedule.nodes.length || (node === OUTSIDE && !hadVisitors);
  function laneOf(node: number): number {
    if (node >= 0) return node;
    const name = isService(node) ? formatHostPort(schedule.allow![serviceIndex(node)]!) : '(outside)';
    return lanes.includes(name) ? lanes.indexOf(name) : lanes.push(name) - 1;
  }
  return decodeAll(records, MESSAGE_BYTES, decodeMessage)
    .filter(({ fromNode, toNode }) => !isObserver(fromNode) && !isObserver(toNode))
    .map((message) => ({
      kind: message.fate === 'delivered' ? 'message' : 'dropped',
      atNs: message.sentNs,
      endNs: message.arrivalNs,
      lane: laneOf(message.fromNode),
      toLane: laneOf(message.toNode),
      text: describe(message),
    }));
}
