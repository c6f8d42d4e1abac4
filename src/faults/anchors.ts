// Faults that land on a call. They count the guest's own calls, so the transport makes no difference.
import type { Call } from '../kernel/call.ts';
import type { Anchor } from '../spec/scenario.ts';
import { later } from '../timeline/time.ts';
import type { GuestNode } from '../world.ts';
import { type CallLog, workingFolderOf } from './call-log.ts';
import { factsOf, matches } from './families.ts';
import { fire } from './fire.ts';
import type { ArmedAnchor, Stage } from './stage.ts';

/** A clock read is two ticks, one before it and one after. */
export function countOf({ call, nth, when }: Anchor): number {
  return call === 'clock' ? nth * 2 - Number(when === 'before') : nth;
}

/** Tells the node's shims how far they may go without a crossing. */
export function updateAnchoring({ faults }: Stage, node: GuestNode, logged: boolean): void {
  const anchoring = { postBudget: Infinity, clockCountdown: Infinity };
  let isCounted = logged || faults.awaitingReturn.length > 0;
  for (const { anchor, left } of faults.armed) {
    // A server's calls are named for what its client sent.
    isCounted ||= anchor.role === 'server' || (anchor.role === undefined && anchor.request !== undefined);
    if (anchor.node !== node.index) continue;
    isCounted = true;
    if (anchor.call === 'clock') anchoring.clockCountdown = Math.min(anchoring.clockCountdown, left);
    if (anchor.call === 'send' || anchor.call === 'recv') {
      anchoring.postBudget = Math.min(anchoring.postBudget, left - 1);
    }
  }
  if (anchoring.clockCountdown === Infinity) anchoring.clockCountdown = 0;
  node.anchoring = isCounted ? anchoring : undefined;
}

function countDown({ faults }: Stage, by: number, counts: (anchor: Anchor) => boolean): ArmedAnchor[] {
  const due = faults.armed.filter((armed) => counts(armed.anchor) && (armed.left -= by) <= 0);
  for (const { event } of due) faults.triggered.add(event.id);
  if (due.length > 0) faults.armed = faults.armed.filter((armed) => armed.left > 0);
  return due;
}

export function beforeCall(stage: Stage, call: Call, log: CallLog | undefined): void {
  const { node } = call.process;
  const facts = factsOf(call);
  log?.addCall(call, facts);
  if (!facts) return;
  for (const { event, anchor } of countDown(
    stage,
    1,
    (anchor) => anchor.node === node.index && matches(anchor, facts, workingFolderOf(node)),
  )) {
    stage.faults.anchoringCalls.set(event.id, { pid: call.process.pid, fd: call.int(0), atNs: call.nowNs, facts });
    if (anchor.when === 'before') fire(stage, event, facts.socket);
    else stage.faults.awaitingReturn.push({ thread: call.thread, event, socket: facts.socket });
  }
  updateAnchoring(stage, node, log !== undefined);
}

export function afterCall(stage: Stage, call: Call): void {
  const { faults } = stage;
  if (faults.awaitingReturn.length === 0) return;
  const due = faults.awaitingReturn.filter(({ thread }) => thread === call.thread);
  faults.awaitingReturn = faults.awaitingReturn.filter(({ thread }) => thread !== call.thread && !thread.ended);
  for (const { event, socket } of due) fire(stage, event, socket);
}

export function clockTicked(
  stage: Stage,
  node: GuestNode,
  ticks: number,
  atCall: boolean,
  log: CallLog | undefined,
): void {
  const { timeline, scheduler } = stage.kernel.world;
  log?.addClockTicks(node.index, ticks, atCall ? scheduler.reachedNs : undefined);
  if (ticks === 0) return;
  for (const { event } of countDown(stage, ticks, (anchor) => anchor.node === node.index && anchor.call === 'clock')) {
    // The guest crossed just for this, before its horizon, so no event is skipped.
    timeline.nowNs = later(timeline.nowNs, scheduler.reachedNs);
    fire(stage, event);
  }
  updateAnchoring(stage, node, log !== undefined);
}
