// A server whose height is the seconds on its clock, until `--stop-at`. It has no timer of its own.
const { createServer } = require('node:net');
const { parseArgs } = require('node:util');

const text = { type: 'string' };
const { values } = parseArgs({ options: { 'stop-at': text, 'fork-at': text, framing: text } });

function respond(body) {
  if (values.framing === 'none') return 'hello\n';
  if (values.framing === 'error') return 'HTTP/1.1 503 Busy\r\ncontent-length: 7\r\n\r\nwarming';
  if (values.framing === 'close') return `HTTP/1.0 200 OK\r\n\r\n${body}`;
  if (values.framing === 'chunked') {
    const chunks = [body.slice(0, 5), body.slice(5), ''].map((part) => `${part.length.toString(16)}\r\n${part}\r\n`);
    return `HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n${chunks.join('')}`;
  }
  return `HTTP/1.1 200 OK\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
}

createServer((socket) => {
  socket.on('error', () => {});
  socket.once('data', () => {
    const height = Math.min(Math.round(process.uptime()), Number(values['stop-at'] ?? Infinity));
    const hash = height >= Number(values['fork-at']) ? 'fork' : `h${height}`;
    socket.end(respond(JSON.stringify({ height, hash })));
  });
}).listen(7000, () => console.log('listening'));
