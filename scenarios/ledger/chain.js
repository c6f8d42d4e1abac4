// The certificates that this node holds, and the state that executing them in order gives.
import { createHash } from 'node:crypto';
import { journal, recovered } from './journal.js';

export const SLOTS_PER_EPOCH = 3;
export const epochOf = (slot) => Math.floor(slot / SLOTS_PER_EPOCH);

/** By slot. There are gaps where the node was away. */
export const certificates = new Map();

export const chain = {
  /** The newest slot that has a certificate. */
  certified: -1,
  /** Every slot up to this one has been executed. */
  executed: -1,
  /** Only a slot with transfers makes a block, so a quiet chain has new certificates and no new heights. */
  height: 0,
  hash: 'genesis',
  balances: {},
  /** Each author's last executed transfer. */
  lastTransfers: {},
};

let execution = Promise.resolve();

/** Stores a certificate. Its execution follows a moment later. */
export function record(certificate) {
  if (certificates.has(certificate.slot)) return;
  journal({ certificate });
  hold(certificate);
  execution = new Promise((resolve) => setImmediate(() => resolve(executeReady())));
}

export const executionSettled = () => execution;

function hold(certificate) {
  certificates.set(certificate.slot, certificate);
  chain.certified = Math.max(chain.certified, certificate.slot);
}

function executeReady() {
  while (certificates.has(chain.executed + 1)) {
    const { transfers } = certificates.get(++chain.executed);
    const block = transfers.filter(({ author, sequence }) => sequence > (chain.lastTransfers[author]?.sequence ?? 0));
    if (block.length === 0) continue;
    for (const transfer of block) {
      chain.lastTransfers[transfer.author] = transfer;
      chain.balances[transfer.author] = (chain.balances[transfer.author] ?? 0) - transfer.payment.amount;
      chain.balances[transfer.payment.to] = (chain.balances[transfer.payment.to] ?? 0) + transfer.payment.amount;
    }
    chain.height++;
    chain.hash = createHash('sha256')
      .update(chain.hash + JSON.stringify(block))
      .digest('hex')
      .slice(0, 16);
  }
}

for (const { certificate } of recovered) if (certificate) hold(certificate);
executeReady();
