// A WebSocket client without a socket. The library's own would answer asynchronously, and by then the world would have
// run past the breakpoint, so only its framing is used.
import type { Writable } from 'node:stream';
import { packagePath, requireFromPackage } from '../base/package-path.ts';

interface Framing {
  Receiver: new () => Writable;
  Sender: { frame(data: Buffer, options: object): Buffer[] };
}

const HEADERS_END = '\r\n\r\n';
const TEXT_OPCODE = 1;

const framing = () => requireFromPackage(packagePath('dist/ws.cjs')) as Framing;

export function upgradeRequest(path: string): Buffer {
  const headers = ['Host: localhost', 'Connection: Upgrade', 'Upgrade: websocket', 'Sec-WebSocket-Version: 13'];
  const key = `Sec-WebSocket-Key: ${Buffer.alloc(16).toString('base64')}`;
  return Buffer.from([`GET ${path} HTTP/1.1`, ...headers, key].join('\r\n') + HEADERS_END);
}

export function textFrame(text: string): Buffer {
  return Buffer.concat(framing().Sender.frame(Buffer.from(text), { fin: true, mask: true, opcode: TEXT_OPCODE }));
}

export class FrameReader {
  upgraded = false;
  private head = Buffer.alloc(0);
  private readonly texts: string[] = [];
  private readonly receiver = new (framing().Receiver)().on('message', (text) => this.texts.push(String(text)));

  /** Returns the texts that these bytes complete. */
  read(chunks: Uint8Array[]): string[] {
    let bytes = Buffer.concat(chunks);
    if (!this.upgraded) {
      this.head = Buffer.concat([this.head, bytes]);
      const end = this.head.indexOf(HEADERS_END);
      if (end < 0) return [];
      this.upgraded = true;
      bytes = this.head.subarray(end + HEADERS_END.length);
    }
    this.receiver.write(bytes);
    return this.texts.splice(0);
  }
}
