const grpc = require('@grpc/grpc-js');
const { loadSync } = require('@grpc/proto-loader');

const { Totals } = grpc.loadPackageDefinition(loadSync(`${__dirname}/totals.proto`));
const server = new grpc.Server();
server.addService(Totals.service, {
  accumulate(stream) {
    let total = 0;
    stream.on('data', ({ value }) => stream.write({ value: (total += value) })).on('end', () => stream.end());
  },
});
server.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), async (error, port) => {
  if (error) throw error;
  const client = new Totals(`localhost:${port}`, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
  const stream = client.accumulate();
  for (const value of [1, 2, 3, 4]) stream.write({ value });
  stream.end();
  console.log(`totals ${(await stream.toArray()).map(({ value }) => value)}`);
  client.close();
  server.forceShutdown();
});
