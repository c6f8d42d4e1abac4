// Three nodes that use the network, the disk, the clock and random numbers, and survive any fault.
import { writeScenario } from '../support/weft.ts';

const MEMBER = `
const { appendFile } = require('node:fs/promises');
const net = require('node:net');
const note = (text) => appendFile('notes', text + '\\n').catch((error) => console.log(error.code));
net.createServer((socket) => socket.on('error', () => {}).on('data', (bytes) => note(bytes).then(() => socket.end('ok')))).listen(7000);
const timer = setInterval(() => {
  const socket = net.connect(7000, 'abc'[Math.floor(Math.random() * 3)]).setTimeout(500, () => socket.destroy());
  socket.on('error', (error) => console.log(error.code)).on('data', (bytes) => console.log(Date.now(), bytes.length));
  socket.write(require('node:crypto').randomUUID());
}, 200);
setTimeout(() => process.exit(0), 3000);`;

export function writeCluster(chaos = ['all']) {
  const nodes = [...'abc'].map((name) => ({ name, program: 'node', args: ['member.cjs'], workload: true }));
  return writeScenario({ nodes, chaos: { kinds: chaos, until: '5s' }, until: '1m' }, { 'member.cjs': MEMBER });
}
