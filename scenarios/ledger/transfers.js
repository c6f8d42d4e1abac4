// Each node pays another now and then. A transfer is known everywhere by its author and sequence number.
import { chain } from './chain.js';
import { journal, recovered } from './journal.js';
import { broadcast, inbox } from './network.js';
import { bugs, peers, self, tickMs } from './settings.js';

const TICKS_BETWEEN_TRANSFERS = 10;
const LAZY_JOURNAL_TICKS = 5;

/** This node's newest transfer. */
export let issued = recovered.findLast((entry) => entry.issued)?.issued;
let idleTicks = 0;
/** The transfer that each author is waiting on. */
const pool = new Map();

const isExecuted = ({ author, sequence }) => sequence <= (chain.lastTransfers[author]?.sequence ?? 0);

inbox.on('transfer', ({ transfer }) => pool.set(transfer.author, transfer));

export function takePooled() {
  const transfers = [...pool.values()].filter((transfer) => !isExecuted(transfer));
  pool.clear();
  return transfers;
}

export function transfersTick() {
  if ((!issued || isExecuted(issued)) && ++idleTicks >= TICKS_BETWEEN_TRANSFERS) issue();
  if (issued && !isExecuted(issued)) broadcast('transfer', { transfer: issued });
}

function issue() {
  idleTicks = 0;
  const payment = { to: Math.floor(Math.random() * peers.length), amount: 1 + Math.floor(Math.random() * 1000) };
  issued = { author: self, sequence: (issued?.sequence ?? 0) + 1, payment };
  // BUG: a crash before the write makes the node use the sequence number again, for another payment.
  if (bugs.sendBeforeJournal) setTimeout(journal, LAZY_JOURNAL_TICKS * tickMs, { issued });
  else journal({ issued });
}
