const dns = require('node:dns/promises');
const { once } = require('node:events');
const net = require('node:net');
const os = require('node:os');

const code = (error) => error.code;

function dial(host) {
  const socket = net.connect(80, host);
  return once(socket, 'connect').then(() => `${socket.resume().localAddress} to ${socket.remoteAddress}`, code);
}

async function main() {
  const addresses = (entries) => entries.map(({ address }) => address).sort();
  const seen = {
    own: addresses(os.networkInterfaces().eth0),
    lookup: addresses(await dns.lookup('api.internal', { all: true })),
    resolve: await dns.resolve4('api.internal'),
    reverse: await dns.reverse('10.10.0.3'),
    service: (await dns.lookupService('10.10.0.2', 80)).hostname,
    unknown: await dns.lookup('nobody.invalid').catch(code),
    peer: await dial('a'),
    localhost: await dial('localhost'),
    noNode: [await dial('10.10.0.99'), await dial('10.10.0.99')],
  };
  console.log(JSON.stringify(seen));
}

main();
