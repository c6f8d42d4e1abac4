// An append-only file of JSON lines. A node rebuilds all of its state from it.
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { dataDir } from './settings.js';

fs.mkdirSync(dataDir, { recursive: true });
const fd = fs.openSync(join(dataDir, 'journal.jsonl'), 'a+');
for (const folder of [dataDir, dirname(resolve(dataDir))]) {
  const folderFd = fs.openSync(folder, 'r');
  fs.fsyncSync(folderFd);
  fs.closeSync(folderFd);
}

/** What earlier boots wrote. */
export const recovered = [];
let intactBytes = 0;
for (const line of fs.readFileSync(fd, 'utf8').split('\n').slice(0, -1)) {
  try {
    recovered.push(JSON.parse(line));
  } catch {
    // Only the last record can be torn, and nothing was sent on the strength of it.
    break;
  }
  intactBytes += Buffer.byteLength(line) + 1;
}
fs.ftruncateSync(fd, intactBytes);
fs.fsyncSync(fd);

export function journal(record) {
  fs.appendFileSync(fd, `${JSON.stringify(record)}\n`);
  fs.fdatasyncSync(fd);
}
