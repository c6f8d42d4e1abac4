const socket = require('node:dgram').createSocket('udp4');
const arrived = [];

socket.on('message', (message) => {
  if (arrived.push(`${message}`) < 2) return;
  console.log(arrived.join(' '));
  socket.close();
});
socket.bind(0, '127.0.0.1', () => {
  for (const text of ['first', 'second']) socket.send(text, socket.address().port, '127.0.0.1');
});
