// Appends and syncs thirty records, one every 100 ms, and says whatever is unusual.
import { fstatSync, fsyncSync, openSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const RECORD = Buffer.alloc(4096, 'x');
const file = openSync('records', 'a');
fsyncSync(openSync('.', 'r'));
console.log(`found ${fstatSync(file).size / RECORD.length} records`);

for (let count = 0; count < 30; count++) {
  const startMs = performance.now();
  const offsetMs = Date.now() - performance.now();
  try {
    const written = writeSync(file, RECORD);
    if (written < RECORD.length) console.log(`a write stopped after ${written} bytes`);
    fsyncSync(file);
  } catch (error) {
    console.log(`${error.syscall} failed with ${error.code}`);
  }
  await sleep(100);
  const tookMs = performance.now() - startMs;
  const movedMs = Date.now() - performance.now() - offsetMs;
  if (tookMs > 200) console.log(`a round took ${Math.round(tookMs)} ms`);
  if (Math.abs(movedMs) > 3) console.log(`the wall clock moved by ${Math.round(movedMs)} ms`);
}
