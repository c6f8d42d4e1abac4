// Its height grows only while the peer answers pings within 200 ms.
const socket = require('node:dgram').createSocket('udp4');
let height = 0;

socket.on('message', (bytes, from) => {
  const [type, sentMs] = bytes.toString().split(' ');
  if (type === 'ping') socket.send(`pong ${sentMs}`, from.port, from.address);
  else if (performance.now() - Number(sentMs) < 200) height++;
});
socket.bind(7000);
setInterval(() => socket.send(`ping ${performance.now()}`, 7000, process.argv[2]), 1000);
require('node:http')
  .createServer((_, response) => response.end(JSON.stringify({ height })))
  .listen(7000);
