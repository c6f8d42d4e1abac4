const { readFileSync } = require('node:fs');
const { connect } = require('node:http2');
const { json } = require('node:stream/consumers');
const fastify = require('fastify');

async function main() {
  const [key, cert] = process.argv.slice(2).map((path) => readFileSync(path));
  const app = fastify({ http2: true, https: { key, cert } });
  app.get('/square/:n', async ({ params }) => params.n ** 2);
  await app.listen({ host: 'localhost', port: 0 });

  const session = connect(`https://localhost:${app.server.address().port}`, { ca: cert });
  const squares = await Promise.all([1, 2, 3, 4].map((n) => json(session.request({ ':path': `/square/${n}` }))));
  console.log(`${squares} over ${session.alpnProtocol} and ${session.socket.getProtocol()}`);
  session.close();
  await app.close();
}
main();
