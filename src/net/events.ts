import { type Datagram, receiveDatagram, receiveRefusal, type Refusal } from './datagram.ts';
import type { Network } from './network.ts';
import { receiveReset } from './tcp/close.ts';
import type { End } from './tcp/connection.ts';
import { receiveSyn, receiveSynAck } from './tcp/handshake.ts';
import { keepAlive } from './tcp/keep-alive.ts';
import type { Control, Segment } from './tcp/packets.ts';
import { receiveSegment } from './tcp/receive.ts';
import { retransmit } from './tcp/retransmit.ts';
import { resume } from './tcp/send.ts';
import { openWindow } from './tcp/window.ts';

interface Timer {
  owner: 'net';
  type: 'retransmit' | 'resume' | 'keep-alive';
  end: End;
}

export type NetEvent = Segment | Control | Timer | Datagram | Refusal;

export function runNetEvent(network: Network, event: NetEvent): void {
  switch (event.type) {
    case 'segment':
    case 'keep-alive-probe':
      return receiveSegment(network, event);
    case 'datagram':
      return receiveDatagram(network, event);
    case 'refusal':
      return receiveRefusal(network, event);
    case 'syn':
      return receiveSyn(network, event.end);
    case 'syn-ack':
      return receiveSynAck(network, event.end);
    case 'reset':
      return receiveReset(network, event.end);
    case 'abort':
      return event.end.peer && receiveReset(network, event.end.peer);
    case 'window':
      return openWindow(network, event.end);
    case 'retransmit':
      return retransmit(network, event.end);
    case 'resume':
      return resume(network, event.end);
    case 'keep-alive':
      return keepAlive(network, event.end);
  }
}
