// Fetches the certificates that this node missed, one epoch in each round.
import { setTimeout as sleep } from 'node:timers/promises';
import { certificates, chain, epochOf, executionSettled, record, SLOTS_PER_EPOCH } from './chain.js';
import { inbox, send } from './network.js';
import { bugs, peers, self, tickMs } from './settings.js';

const FRUITLESS_WAIT_TICKS = 15;

// BUG: a certificate for a slot does not mean that the slots before it were executed.
const reached = () => (bugs.certifiedAsExecuted ? chain.certified : chain.executed);

let answer = () => {};

inbox.on('fetch', ({ from, first }) => {
  if (!certificates.has(first)) return;
  const slots = Array.from({ length: SLOTS_PER_EPOCH - (first % SLOTS_PER_EPOCH) }, (_, step) => first + step);
  send(from, 'range', { first, range: slots.flatMap((slot) => certificates.get(slot) ?? []) });
});
inbox.on('range', (message) => answer(message));

/** Asks every peer, and takes the first answer. */
function fetchRange(first) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 2 * tickMs);
    answer = (message) => {
      if (message.first !== first) return;
      clearTimeout(timer);
      resolve(message.range);
    };
    for (const peer of peers.keys()) if (peer !== self) send(peer, 'fetch', { first });
  });
}

export async function catchUpForever() {
  for (;;) {
    await executionSettled();
    const before = reached();
    if (before >= chain.certified) {
      await sleep(tickMs);
      continue;
    }
    const range = await fetchRange(before + 1);
    if (!range) continue;
    range.forEach(record);
    // BUG: without this wait the round is judged before it has been executed, and always looks fruitless.
    if (!bugs.hastyCatchUp) await executionSettled();
    if (reached() > before) continue;
    console.log(`catch-up was fruitless in epoch ${epochOf(before + 1)} of ${epochOf(chain.certified)}`);
    await sleep(FRUITLESS_WAIT_TICKS * tickMs);
  }
}
