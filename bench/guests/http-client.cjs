// Each connection makes its requests one after the other.
const http = require('node:http');

const [host, port, requests, connections] = process.argv.slice(2);
const agent = new http.Agent({ keepAlive: true, maxFreeSockets: Infinity });
let receivedBytes = 0;

function request(left) {
  http.get({ host, port, agent }, (response) => {
    response.on('data', (data) => (receivedBytes += data.length));
    if (left > 1) response.on('end', () => request(left - 1));
  });
}
for (let connection = 0; connection < connections; connection++) request(requests / connections);
process.on('exit', () => console.log(receivedBytes));
