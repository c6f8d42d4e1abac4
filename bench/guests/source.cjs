const { Readable } = require('node:stream');

const [host, port, sizeMebibytes] = process.argv.slice(2);
const chunks = Array(Number(sizeMebibytes)).fill(Buffer.alloc(2 ** 20, 'weft'));
Readable.from(chunks).pipe(require('node:net').connect(port, host)).pipe(process.stdout);
