// Pings every peer each 100 ms, and prints how many replies came.
const [rounds, ...peers] = process.argv.slice(2);

async function main() {
  const addresses = await Promise.all(peers.map((peer) => require('node:dns/promises').lookup(peer, 4)));
  let round = 0;
  let replies = 0;
  const socket = require('node:dgram').createSocket('udp4', () => replies++);
  const timer = setInterval(() => {
    if (round++ < rounds) return addresses.forEach(({ address }) => socket.send('ping', 7000, address));
    console.log(replies);
    clearInterval(timer);
    socket.close();
  }, 100);
}
// The peers need a moment to start.
setTimeout(main, 1000);
