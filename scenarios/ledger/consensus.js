// Paxos, one slot at a time. A quorum of votes for a slot's transfers is its certificate.
import { chain, epochOf, record } from './chain.js';
import { journal, recovered } from './journal.js';
import { broadcast, inbox, send } from './network.js';
import { peers, quorum, self } from './settings.js';
import { takePooled } from './transfers.js';

/** What this node has promised and voted for in the open slot. */
let stance = recovered.findLast((entry) => entry.stance)?.stance ?? { slot: -1 };
/** This node's own attempt to fill the open slot. */
let attempt;
let highestBallot = 0;
let turn = { slot: -1 };

const openSlot = () => chain.certified + 1;

function currentStance() {
  if (stance.slot !== openSlot()) stance = { slot: openSlot(), promised: 0 };
  return stance;
}

/** The epoch's leader goes first. The others step in, one after another, while the slot stays open. */
export function consensusTick() {
  const slot = openSlot();
  const rank = (self + epochOf(slot)) % peers.length;
  if (turn.slot !== slot) turn = { slot, ticksLeft: 2 * rank, tries: 0 };
  if (turn.ticksLeft-- > 0) return;
  // A random, growing wait keeps two proposers from outbidding each other for ever.
  turn.ticksLeft = 1 + Math.floor(Math.random() * Math.min(2 * ++turn.tries, 10));
  const round = Math.floor(Math.max(highestBallot, currentStance().promised) / peers.length) + 1;
  attempt = { slot, ballot: round * peers.length + self, promises: new Map(), voters: new Set() };
  broadcast('prepare', { slot, ballot: attempt.ballot });
}

function takeStance({ from, slot, ballot }, change, reply) {
  if (slot !== openSlot() || ballot < currentStance().promised)
    return send(from, 'refuse', { ballot: stance.promised });
  stance = { ...stance, promised: ballot, ...change };
  journal({ stance });
  send(from, reply, { slot, ballot, voted: stance.voted });
}

const isForAttempt = ({ slot, ballot }) => slot === openSlot() && attempt?.slot === slot && attempt.ballot === ballot;

inbox.on('prepare', (message) => takeStance(message, {}, 'promise'));
inbox.on('propose', (message) => {
  takeStance(message, { voted: { ballot: message.ballot, transfers: message.transfers } }, 'vote');
});
inbox.on('refuse', ({ ballot = 0 }) => (highestBallot = Math.max(highestBallot, ballot)));

inbox.on('promise', (message) => {
  if (!isForAttempt(message) || attempt.transfers) return;
  if (attempt.promises.set(message.from, message.voted).size < quorum) return;
  // An earlier ballot may already have won, so its transfers come before any new ones.
  const [latest] = [...attempt.promises.values()].filter(Boolean).sort((a, b) => b.ballot - a.ballot);
  attempt.transfers = latest?.transfers ?? takePooled();
  broadcast('propose', { slot: attempt.slot, ballot: attempt.ballot, transfers: attempt.transfers });
});

inbox.on('vote', (message) => {
  if (!isForAttempt(message) || attempt.voters.add(message.from).size < quorum) return;
  record({ slot: attempt.slot, transfers: attempt.transfers, voters: [...attempt.voters] });
  broadcast('certified');
});
