const [host, port] = process.argv.slice(2);
require('node:net')
  .createServer({ allowHalfOpen: true }, (socket) =>
    socket.resume().on('end', () => socket.end(`${socket.bytesRead}\n`)),
  )
  .listen(Number(port), host, () => console.log('ready'));
