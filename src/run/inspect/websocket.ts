// As much of a WebSocket client as Node's inspector needs. The libraries want a real socket and answer asynchronously,
// and by then the world would have run past the breakpoint.
const [FINAL_TEXT, MASKED, LENGTH_IN_16_BITS, LENGTH_IN_64_BITS] = [0x81, 0x80, 126, 127];
const HEADERS_END = '\r\n\r\n';

export function upgradeRequest(path: string): Buffer {
  const headers = ['Host: localhost', 'Connection: Upgrade', 'Upgrade: websocket', 'Sec-WebSocket-Version: 13'];
  const key = `Sec-WebSocket-Key: ${Buffer.alloc(16).toString('base64')}`;
  return Buffer.from([`GET ${path} HTTP/1.1`, ...headers, key].join('\r\n') + HEADERS_END);
}

/** For texts under 64 KiB. A client must mask its frames, and a mask of zeros leaves the text as it is. */
export function textFrame(text: string): Buffer {
  const { length } = Buffer.from(text);
  const size =
    length < LENGTH_IN_16_BITS ? [MASKED | length] : [MASKED | LENGTH_IN_16_BITS, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(FINAL_TEXT, ...size, 0, 0, 0, 0), Buffer.from(text)]);
}

export class FrameReader {
  upgraded = false;
  private bytes = Buffer.alloc(0);

  /** Returns the texts that these bytes complete. */
  read(chunks: Uint8Array[]): string[] {
    this.bytes = Buffer.concat([this.bytes, ...chunks]);
    if (!this.upgraded) {
      const end = this.bytes.indexOf(HEADERS_END);
      if (end < 0) return [];
      [this.upgraded, this.bytes] = [true, this.bytes.subarray(end + HEADERS_END.length)];
    }
    const texts: string[] = [];
    while (this.bytes.length >= 2) {
      const size = this.bytes[1]!;
      const start = size === LENGTH_IN_64_BITS ? 10 : size === LENGTH_IN_16_BITS ? 4 : 2;
      if (this.bytes.length < start) break;
      const end = start + (start === 2 ? size : start === 4 ? this.bytes.readUInt16BE(2) : this.bytes.readUInt32BE(6));
      if (this.bytes.length < end) break;
      if (this.bytes[0] === FINAL_TEXT) texts.push(this.bytes.toString('utf8', start, end));
      this.bytes = this.bytes.subarray(end);
    }
    return texts;
  }
}
