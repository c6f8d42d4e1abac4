const LONGEST_LINE_BYTES = 1 << 20;
const NEWLINE = 0x0a;

/** The unfinished line of a stream. It stays bytes, since a write may end inside a character. */
export interface LineBuffer {
  pending: Uint8Array;
}

export function createLineBuffer(): LineBuffer {
  return { pending: new Uint8Array() };
}

/** The lines that these bytes complete. */
export function takeLines(buffer: LineBuffer, bytes: Uint8Array): string[] {
  const all = Buffer.concat([buffer.pending, bytes]);
  const end = all.lastIndexOf(NEWLINE);
  // A copy, so that a short tail does not keep a large write alive.
  buffer.pending = new Uint8Array(all.subarray(end + 1));
  const lines = end < 0 ? [] : all.toString('utf8', 0, end).split('\n');
  if (buffer.pending.length > LONGEST_LINE_BYTES) lines.push(...takeRest(buffer));
  return lines.map((line) => line.replace(/\r$/, ''));
}

/** The last line, when its writer has ended without finishing it. */
export function takeRest(buffer: LineBuffer): string[] {
  const rest = Buffer.from(buffer.pending).toString();
  buffer.pending = new Uint8Array();
  return rest === '' ? [] : [rest];
}
