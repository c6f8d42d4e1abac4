const net = require('node:net');

const [host, port, upstreamPort] = process.argv.slice(2);
net
  .createServer({ noDelay: true }, (socket) =>
    socket.pipe(net.connect({ host, port: upstreamPort, noDelay: true })).pipe(socket),
  )
  .listen(Number(port), host, () => console.log('ready'));
