// Answers for the outside hosts under "stand_ins". Its log shows what is asked: answer that as they would.
import { createServer } from 'node:http';

createServer((request, response) => {
  console.log(`${request.method} ${request.headers.host}${request.url}`);
  request.resume().on('end', () => response.setHeader('content-type', 'application/json').end('{}'));
}).listen(8080);
