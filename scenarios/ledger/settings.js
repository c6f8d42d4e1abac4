import { parseArgs } from 'node:util';

const { values } = parseArgs({
  options: {
    id: { type: 'string' },
    peers: { type: 'string' },
    data: { type: 'string', default: 'data' },
    'tick-ms': { type: 'string', default: '1000' },
    'bug-certified-as-executed': { type: 'boolean' },
    'bug-hasty-catch-up': { type: 'boolean' },
    'bug-send-before-journal': { type: 'boolean' },
  },
});

export const self = Number(values.id);
export const peers = (values.peers ?? '').split(',').map((peer) => {
  const [host, port] = peer.split(':');
  return { host, port: Number(port) };
});
export const tickMs = Number(values['tick-ms']);
if (!peers[self] || !peers.every(({ port }) => port > 0) || !(tickMs > 0)) {
  console.error('usage: node main.js --id 0 --peers HOST:PORT,HOST:PORT,... [--data DIR] [--tick-ms 1000]');
  process.exit(2);
}

export const quorum = Math.floor(peers.length / 2) + 1;
export const dataDir = values.data;
export const bugs = {
  certifiedAsExecuted: values['bug-certified-as-executed'],
  hastyCatchUp: values['bug-hasty-catch-up'],
  sendBeforeJournal: values['bug-send-before-journal'],
};
