// Prints what Node's sockets show. An argument runs that case alone.
const { createHash } = require('node:crypto');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const LOOPBACK = { host: '127.0.0.1', port: 0 };
const code = (error) => error.code;

async function withServer(where, onConnection, use) {
  const server = net.createServer({ allowHalfOpen: true }, onConnection).listen(where);
  await once(server, 'listening');
  const result = await use(net.connect({ ...where, port: server.address().port }), server);
  server.close();
  return result;
}

const answerLate = (socket) => socket.on('data', (data) => socket.on('end', () => socket.end(`got ${data}`)));

const cases = {
  echo: () =>
    withServer(
      LOOPBACK,
      (socket) => socket.pipe(socket),
      async (client) => {
        client.end(Buffer.from(Uint32Array.from({ length: 2_000_000 }, (_, index) => index).buffer));
        const hash = createHash('sha256');
        for await (const chunk of client) hash.update(chunk);
        return hash.digest('hex');
      },
    ),

  halfClose: () => withServer(LOOPBACK, answerLate, (client) => text(client.end('question'))),

  path: () => withServer({ path: 'socket' }, answerLate, (client) => text(client.end('question'))),

  reset: () =>
    withServer(
      LOOPBACK,
      (socket) => socket.once('data', () => socket.resetAndDestroy()),
      (client) => (client.write('x'), text(client).catch(code)),
    ),

  portTaken: () =>
    withServer(LOOPBACK, answerLate, async (client, server) => {
      await text(client.end('question'));
      return once(net.createServer().listen(server.address().port, LOOPBACK.host), 'listening').catch(code);
    }),

  async datagram() {
    const socket = dgram.createSocket('udp4').bind(0, LOOPBACK.host);
    await once(socket, 'listening');
    socket.send(['two ', 'parts'], socket.address().port, LOOPBACK.host);
    const [message, { address, size }] = await once(socket, 'message');
    socket.close();
    return `${message} from ${address} in ${size} bytes`;
  },
};

async function main(only) {
  for (const name of only ? [only] : Object.keys(cases)) console.log(name, await cases[name]());
}

main(process.argv[2]);
