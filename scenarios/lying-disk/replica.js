// Stores each entry durably before it acknowledges it, and lists what it has when asked.
import { closeSync, fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { createServer } from 'node:http';

const log = openSync('replica.log', 'a');
const folder = openSync('.', 'r');
fsyncSync(folder);
closeSync(folder);

createServer((request, response) => {
  if (request.method === 'GET') return response.end(readFileSync('replica.log'));
  writeSync(log, `\n${request.url}\n`);
  fsyncSync(log);
  response.end();
}).listen(8080);
