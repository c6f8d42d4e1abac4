// Assumes, wrongly, that datagrams arrive in the order that they were sent.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';

const socket = createSocket('udp4').bind(4000);
const [first] = await once(socket, 'message');
socket.close();
if (`${first}` !== 'open the account') {
  console.error('FAIL: a deposit came for an account that does not exist');
  process.exitCode = 1;
}
