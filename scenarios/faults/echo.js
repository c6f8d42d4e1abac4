import { createServer } from 'node:net';

createServer((socket) => socket.on('error', () => {}).pipe(socket)).listen(7000, () => console.log('started'));
process.on('SIGTERM', () => {
  console.log('stopping on SIGTERM');
  process.exit(0);
});
