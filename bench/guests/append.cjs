// Appends blocks to a file, with or without an fsync after each.
const fs = require('node:fs');

const [count, blockBytes, mode] = process.argv.slice(2);
const block = Buffer.alloc(Number(blockBytes), 'weft');
const fd = fs.openSync('log', 'w');
for (let index = 0; index < count; index++) {
  fs.writeSync(fd, block);
  if (mode === 'fsync') fs.fsyncSync(fd);
}
console.log(fs.fstatSync(fd).size);
fs.unlinkSync('log');
