// One GET request from inside the broker.
import { HTTPParser } from 'http-parser-js';
import { type Capture, capture, createCapture, isCutOff } from '../base/capture.ts';
import { abbreviate } from '../base/words.ts';
import { type Client, clientAbort, clientEnd, clientReceive, clientSend, clientState, dial } from './client.ts';
import type { Network } from './network.ts';

export interface HttpRequest {
  client: Client;
  unsent: Uint8Array;
  received: Capture;
}

export type Reply = { text: string } | { error: string };

export function startRequest(network: Network, node: number, port: number, path: string): HttpRequest {
  const head = [
    `GET ${path} HTTP/1.1`,
    `Host: localhost:${port}`,
    'Accept: application/json, */*',
    'Connection: close',
  ];
  const unsent = new TextEncoder().encode(`${head.join('\r\n')}\r\n\r\n`);
  return { client: dial(network, node, port), unsent, received: createCapture() };
}

/** A parser cannot go into a snapshot, so each attempt starts from the first byte. Bodies are skipped over, not copied. */
function parseResponse(chunks: Uint8Array[], ended: boolean): Reply | undefined {
  const parser = new HTTPParser(HTTPParser.RESPONSE);
  const body: Buffer[] = [];
  let status = 0;
  let reply: Reply | undefined;
  parser[HTTPParser.kOnHeadersComplete] = ({ statusCode }) => void (status = statusCode);
  parser[HTTPParser.kOnBody] = (chunk, offset, length) => body.push(chunk.subarray(offset, offset + length));
  parser[HTTPParser.kOnMessageComplete] = () => {
    if (status < 200) return;
    const text = Buffer.concat(body).toString();
    reply ??= status < 300 ? { text } : { error: `HTTP status ${status} ${abbreviate(text.trim())}`.trim() };
  };
  for (const { buffer, byteOffset, length } of chunks) {
    const failed = parser.execute(Buffer.from(buffer, byteOffset, length)) instanceof Error;
    if (failed) return reply ?? { error: 'the answer is not HTTP' };
  }
  if (ended) parser.finish();
  return reply;
}

/** Sends and receives what it can. Returns nothing while the answer is still to come. */
export function advanceRequest(network: Network, request: HttpRequest): Reply | undefined {
  const { client, received } = request;
  request.unsent = request.unsent.subarray(clientSend(network, client, request.unsent));
  for (const chunk of clientReceive(network, client)) capture(received, chunk);
  if (isCutOff(received)) return { error: 'the answer is too long' };
  const state = clientState(client);
  const reply = parseResponse(received.chunks, state === 'ended');
  if (reply || state === 'connecting' || state === 'open') return reply;
  return { error: request.unsent.length > 0 ? 'connection refused' : 'the connection ended before the answer did' };
}

export function closeRequest(network: Network, { client }: HttpRequest, answered: boolean): void {
  client.waitable.waiters.length = 0;
  (answered ? clientEnd : clientAbort)(network, client);
}
