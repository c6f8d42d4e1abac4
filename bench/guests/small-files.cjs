const fs = require('node:fs');

const names = Array.from({ length: Number(process.argv[2]) }, (_, index) => `file-${index}`);
for (const name of names) fs.writeFileSync(name, name.repeat(100));
console.log(names.reduce((sizeBytes, name) => sizeBytes + fs.readFileSync(name).length, 0));
for (const name of names) fs.unlinkSync(name);
