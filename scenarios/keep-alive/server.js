// A healthy HTTP server, with Node's default of closing a connection that has been idle for five seconds.
import { createServer } from 'node:http';

createServer((request, response) => response.end('healthy')).listen(8080);
