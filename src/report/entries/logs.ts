import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { countBelow } from '../../base/numbers.ts';
import type { DetailEvents } from '../../folder/format.ts';
import { FILES } from '../../folder/layout.ts';
import type { RunFolder } from '../../folder/reader.ts';
import { decodeWrite, type Write, WRITE_BYTES } from '../detail/records.ts';
import { decodeAll } from '../detail/ring.ts';
import type { Entry } from '../story.ts';
import { type Excerpt, visible } from './excerpt.ts';

const MOST_BYTES = 4 << 20;
const MOST_LINES = 20_000;
const NEWLINE = 0x0a;

/** The latest writes that fit the page. The earliest of them may lose its start. */
function latest(writes: Write[]): Write[] {
  let roomBytes = MOST_BYTES;
  const kept: Write[] = [];
  for (const write of writes.toReversed()) {
    const sizeBytes = Math.min(write.sizeBytes, roomBytes);
    kept.push({ ...write, sizeBytes, offsetBytes: write.offsetBytes + write.sizeBytes - sizeBytes });
    if ((roomBytes -= sizeBytes) === 0) break;
  }
  return kept.reverse();
}

function readRange(path: string, startBytes: number, endBytes: number): Buffer {
  const fd = openSync(path, 'r');
  const bytes = Buffer.alloc(endBytes - startBytes);
  try {
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, startBytes));
  } finally {
    closeSync(fd);
  }
}

/** Node leaves the text of titles and other strings for the terminal, and a few short escapes. */
// eslint-disable-next-line no-control-regex
const ESCAPES = { strings: /\x1b[\]PX^_][^\x07\x1b]*(\x07|\x1b\\)?/g, short: /\x1b[ -/]*[0-~]/g };
const plainText = (line: string) =>
  visible(stripVTControlCharacters(line.replace(ESCAPES.strings, '')).replace(ESCAPES.short, '').trimEnd());

/** A line has the time of the write that began it. The writes are of one life of a node. */
function linesOf(path: string, writes: Write[]): Entry[] {
  const first = writes[0];
  const last = writes.at(-1);
  if (!first || !last || !existsSync(path)) return [];
  const bytes = readRange(path, first.offsetBytes, last.offsetBytes + last.sizeBytes);
  const lines: Entry[] = [];
  let start = 0;
  for (const { atNs, node, offsetBytes, sizeBytes } of writes) {
    while (start < Math.min(offsetBytes + sizeBytes - first.offsetBytes, bytes.length)) {
      const newline = bytes.indexOf(NEWLINE, start);
      const end = newline < 0 ? bytes.length : newline;
      const text = plainText(bytes.toString('utf8', start, end));
      if (text !== '') lines.push({ kind: 'log', atNs, lane: node, text });
      start = end + 1;
    }
  }
  return lines;
}

export function logEntries(
  { folder, schedule }: RunFolder,
  records: Buffer,
  { writeCount, lives }: DetailEvents,
): Excerpt {
  const writes = latest(decodeAll(records, WRITE_BYTES, decodeWrite));
  const lines = schedule.nodes.flatMap(({ name }, index) => {
    const startsNs = lives.flatMap(({ node, up, atNs }) => (node === index && up ? atNs : []));
    const byLife: Write[][] = [];
    for (const write of writes.filter(({ node }) => node === index)) {
      (byLife[countBelow(startsNs, write.atNs)] ??= []).push(write);
    }
    return byLife.flatMap((own) => linesOf(join(folder, FILES.logs, `${name}.log`), own));
  });
  const isFull = writes.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) === MOST_BYTES;
  return {
    entries: lines.sort((a, b) => a.atNs - b.atNs).slice(-MOST_LINES),
    lacksStart: isFull || writes.length < writeCount || lines.length > MOST_LINES,
  };
}
