import { Appender } from '../../folder/appender.ts';
import { nodeAddress, subnetOf } from '../../net/address.ts';
import type { Extension } from '../../run/setup.ts';
import type { Schedule } from '../../spec/scenario.ts';
import { DROPS } from '../entries/messages.ts';
import { packetTap } from '../packet-tap.ts';
import { addressBytes, ipPackets } from './ip.ts';
import { fileHeader, interfaceBlock, packetBlock } from './pcapng.ts';

/** Writes each packet as it leaves its sender. Each node is an interface, since all of them have a 127.0.0.1. */
export function capturePackets(path: string, schedule: Schedule): Extension & { count: number } {
  const { nodes, startTimeNs } = schedule;
  const subnet = subnetOf(schedule.network);
  const file = new Appender(path);
  file.append(
    fileHeader(nodes.map(({ name }, index) => ({ name, address: addressBytes(nodeAddress(subnet, index)) }))),
  );
  for (const name of [...nodes.map((node) => node.name), '(outside)']) file.append(interfaceBlock(name));

  const tap = packetTap((packet) => {
    const sender = nodes[packet.fromNode] ? packet.fromNode : nodes.length;
    const comment = packet.fate === 'delivered' ? undefined : DROPS[packet.fate];
    for (const bytes of ipPackets(packet)) {
      file.append(packetBlock(sender, startTimeNs + packet.sentNs, bytes, comment));
      capture.count++;
    }
  });
  const capture = { ...tap, count: 0, dispose: () => file.close() };
  return capture;
}
