const { on, once } = require('node:events');
const { WebSocket, WebSocketServer } = require('ws');

// Compression runs on the thread pool.
const server = new WebSocketServer({ port: 0, perMessageDeflate: { threshold: 0 } }, async () => {
  const clients = [1, 2, 3].map(() => new WebSocket(`ws://localhost:${server.address().port}`));
  await Promise.all(clients.map((client) => once(client, 'open')));
  const heard = await Promise.all(
    clients.map(async (client, index) => {
      client.send(`${index}`.repeat(10_000));
      const senders = [];
      for await (const [message] of on(client, 'message')) {
        if (senders.push(`${message}`[0]) === clients.length) return senders.sort().join('');
      }
    }),
  );
  console.log(`heard ${heard}`);
  for (const client of clients) client.close();
  server.close();
});
server.on('connection', (socket) =>
  socket.on('message', (message) => server.clients.forEach((client) => client.send(message))),
);
