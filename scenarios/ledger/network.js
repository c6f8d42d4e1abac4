// JSON datagrams between the peers. Any of them may be lost, repeated or late.
import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { EventEmitter, once } from 'node:events';
import { certificates, chain, record } from './chain.js';
import { peers, self } from './settings.js';

export const addresses = await Promise.all(peers.map(async ({ host }) => (await lookup(host, 4)).address));

/** Emits each message under its type. */
export const inbox = new EventEmitter();

const socket = createSocket('udp4');
socket.on('message', (bytes) => deliver(JSON.parse(bytes)));
socket.bind(peers[self].port, addresses[self]);
await once(socket, 'listening');

function deliver(message) {
  if (message.newest) record(message.newest);
  inbox.emit(message.type, message);
}

/** Each message carries the sender's newest certificate, so whoever votes in a slot holds the one before it. */
export function send(to, type, body) {
  const message = { ...body, type, from: self, newest: certificates.get(chain.certified) };
  if (to === self) deliver(message);
  else socket.send(JSON.stringify(message), peers[to].port, addresses[to], () => {});
}

/** This node hears it first, so what it journals in response is on disk before anything leaves. */
export function broadcast(type, body) {
  for (let step = 0; step < peers.length; step++) send((self + step) % peers.length, type, body);
}
