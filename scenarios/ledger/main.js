// One node of a replicated ledger. It talks to its peers over UDP and reports its state over HTTP, on the same port.
import { createServer } from 'node:http';
import { catchUpForever } from './catch-up.js';
import { chain, epochOf, SLOTS_PER_EPOCH } from './chain.js';
import { consensusTick } from './consensus.js';
import { addresses } from './network.js';
import { peers, self, tickMs } from './settings.js';
import { issued, transfersTick } from './transfers.js';

function status() {
  const { certified, executed, height, hash, balances, lastTransfers } = chain;
  const transfers = [...Object.values(lastTransfers), issued].filter(Boolean);
  return { epoch: epochOf(certified), index: certified % SLOTS_PER_EPOCH, executed, height, hash, balances, transfers };
}

createServer((request, response) => {
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(status()));
}).listen(peers[self].port, addresses[self], () => {
  console.log(`started at height ${chain.height}, epoch ${epochOf(chain.executed + 1)}`);
});

setInterval(() => {
  transfersTick();
  consensusTick();
}, tickMs);
await catchUpForever();
