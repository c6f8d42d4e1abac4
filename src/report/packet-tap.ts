import type { Packet } from '../net/tap.ts';
import type { Extension } from '../run/setup.ts';

/** Shows each packet of a run, in the order of sending. Guests cannot tell. */
export function packetTap(see: (packet: Packet) => void): Required<Pick<Extension, 'attach' | 'breathe' | 'conclude'>> {
  const packets: Packet[] = [];
  const drain = () => {
    for (const packet of packets) see(packet);
    packets.length = 0;
  };
  return { attach: (run) => void (run.state.world.network.packets = packets), breathe: drain, conclude: drain };
}
