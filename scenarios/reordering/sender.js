import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const socket = createSocket('udp4');
const { address } = await lookup('receiver');
await sleep(1000);
socket.send('open the account', 4000, address);
socket.send('make a deposit', 4000, address, () => socket.close());
