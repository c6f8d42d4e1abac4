const [host, port] = process.argv.slice(2);
require('node:http')
  .createServer((request, response) => response.end('hello'))
  .listen({ host, port: Number(port), backlog: 4096 }, () => console.log('ready'));
