import type { DetailEvents } from '../../folder/format.ts';
import type { RunFolder } from '../../folder/reader.ts';
import { isService, OUTSIDE, serviceIndex } from '../../net/link.ts';
import { FIN, RST, SYN } from '../../net/tap.ts';
import { formatHostPort } from '../../spec/host-port.ts';
import { decodeMessage, type Message, MESSAGE_BYTES } from '../detail/records.ts';
import { decodeAll } from '../detail/ring.ts';
import type { Entry } from '../story.ts';
import { describePayload } from './payload.ts';

export const DROPS = { lost: 'lost', cut: 'stopped by a partition', blackholed: 'swallowed by a blackhole' };
const FLAG_NAMES = Object.entries({ SYN, FIN, RST });
/** The network carried it, but was anybody there? */
function whyUnread(
  { toNode, arrivalNs, flags, sizeBytes }: Message,
  lives: DetailEvents['lives'],
  endNs: number,
): string | undefined {
  if (arrivalNs > endNs) return 'still on its way at the end';
  const life = lives.findLast(({ node, atNs }) => node === toNode && atNs <= arrivalNs);
  const asks = sizeBytes > 0 || flags & SYN;
  return life && !life.up && (asks || life.text === 'lost power') ? 'not received, as its node was down' : undefined;
}

function describe(
  { protocol, sourcePort, destinationPort, flags, sizeBytes, preview }: Message,
  drop: string | undefined,
): string {
  const start = describePayload(preview, [sourcePort, destinationPort], protocol === 'udp');
  return [
    drop && `${drop}:`,
    `${protocol} ${sourcePort}→${destinationPort}`,
    ...FLAG_NAMES.map(([name, flag]) => flags & flag && name),
    sizeBytes > 0 && `${sizeBytes} B`,
    start && `${start}${sizeBytes > preview.length ? '…' : ''}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Adds to `lanes` those parties that are no node. */
export function messageEntries(
  { schedule, inputs, result }: RunFolder,
  records: Buffer,
  lanes: string[],
  { lives }: DetailEvents,
): Entry[] {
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
    .map((message) => {
      const drop =
        message.fate === 'delivered' ? whyUnread(message, lives, Number(result.virtual_time_ns)) : DROPS[message.fate];
      return {
        kind: drop ? 'dropped' : 'message',
        atNs: message.sentNs,
        endNs: message.arrivalNs,
        lane: laneOf(message.fromNode),
        toLane: laneOf(message.toNode),
        text: describe(message, drop),
      };
    });
}
