// Appends records to a log, and says what it finds at a start and what becomes of each record.
// Usage: log.cjs COUNT RECORD_BYTES sync|nosync
const fs = require('node:fs');

const [count, recordBytes] = process.argv.slice(2).map(Number);
const say = (text) => fs.writeSync(1, `${text}\n`);

function append(fd) {
  const startedMs = performance.now();
  const writtenBytes = fs.writeSync(fd, Buffer.alloc(recordBytes, 'r'));
  if (process.argv[4] === 'sync') fs.fsyncSync(fd);
  say(`wrote ${writtenBytes} in ${Math.round(performance.now() - startedMs)} ms`);
}

function report(act) {
  try {
    act();
  } catch (error) {
    say(`${error.syscall} ${error.code}`);
  }
}

if (fs.existsSync('log')) {
  report(() => say(`found ${fs.readFileSync('log', 'latin1').replaceAll('\0', '').length}`));
} else {
  const fd = fs.openSync('log', 'a');
  fs.fsyncSync(fs.openSync('.'));
  for (let index = 0; index < count; index++) report(() => append(fd));
  setTimeout(() => {}, 10_000);
}
