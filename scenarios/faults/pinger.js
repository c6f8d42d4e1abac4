// Pings the echo server for five seconds, and says whatever is unusual.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const DURATION_MS = 5000;
const REPLY_TIMEOUT_MS = 1500;
const SLOW_REPLY_MS = 150;
const PING = 'ping: a line that comes back whole';

async function ping(socket) {
  const sentMs = performance.now();
  socket.write(PING);
  let pieces = 0;
  for (let echo = ''; echo.length < PING.length; pieces++) {
    echo += (await once(socket, 'data', { signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) }))[0];
  }
  if (pieces > 1) console.log(`a reply came in ${pieces} pieces`);
  if (performance.now() - sentMs > SLOW_REPLY_MS)
    console.log(`a reply took ${Math.round(performance.now() - sentMs)} ms`);
}

while (performance.now() < DURATION_MS) {
  const socket = connect({ host: 'echo', port: 7000, noDelay: true });
  socket.on('error', (error) => console.log(`the connection failed with ${error.code}`));
  socket.on('end', () => console.log('the server closed the connection'));
  try {
    await once(socket, 'connect');
    console.log('connected');
    while (performance.now() < DURATION_MS && socket.readable) await ping(socket).then(() => sleep(100));
  } catch (error) {
    if (error.name === 'AbortError') console.log('no reply came');
  }
  socket.destroy();
  await sleep(100);
}
