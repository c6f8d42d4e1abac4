// A register that acknowledges a write before it is on the disk.
const fs = require('node:fs');

let value = fs.existsSync('value') ? Number(fs.readFileSync('value', 'utf8')) : 0;
console.log(`starting with ${value}`);
require('node:http')
  .createServer((request, response) => {
    const written = new URL(request.url, 'http://store').searchParams.get('write');
    if (written) {
      fs.writeFileSync('value', written);
      console.log(`stored ${(value = Number(written))}`);
    }
    response.end(JSON.stringify({ value }));
  })
  .listen(80);
