// On a healthy machine, now and then a call falls far behind its neighbours. Each seed picks which in a style of its
// own, since any one distribution hides some races.
import { layerWith } from '../disk/faults.ts';
import type { Call } from '../kernel/call.ts';
import { holdBack } from '../kernel/scheduling/hold-back.ts';
import type { Scenario } from '../spec/scenario.ts';
import { draw, type DrawKey, drawsOf, keyOf, subkey } from '../timeline/draw.ts';
import { drawMagnitude, drawOne } from '../timeline/fate.ts';
import { MILLISECOND } from '../timeline/time.ts';
import { addEvent, type Timeline } from '../timeline/timeline.ts';
import { SHIM_CALLS } from '../wire/frames.ts';
import { type SyscallName, SYSCALLS } from '../wire/syscalls.ts';
import type { GuestNode } from '../world.ts';
import { toNs } from './aim.ts';
import type { CallLog } from './call-log.ts';
import { type CallFacts, factsOf, isLoading } from './families.ts';

const STYLES = ['even', 'tail', 'tail', 'tail', 'thread', 'site', 'site', 'few', 'few'] as const;
const LONGEST_LAGS_NS = [3e6, 15e6, 60e6, 60e6, 60e6];
/** Code that has not run before is this much slower than a call's usual cost allows for. */
const SLOWNESSES = [4, 20, 30, 45];
/** A lag is of use only if its neighbours can make this many calls meanwhile. */
const CALLS_TO_OVERTAKE = 600;
export const SLOW_START_NS = 150n * MILLISECOND;
/** From a cold start it begins somewhere here, or loading Node would use it all up. */
const SLOW_FROM_NS = { least: 2e6, most: 12e6 };
/** Lags take a fifth of the time at most, once they have used up this many of the longest. */
const ALLOWANCE = { longestLags: 3, repaymentTimes: 5 };
/** A starved thread or site is one in so many. */
const STARVED = 3;
/** In a long stream of messages lags become rare, since each costs the shim a crossing. */
const THINNING = { sends: 16, longestGap: 200 };

export interface Pace {
  style: (typeof STYLES)[number];
  key: DrawKey;
  /** Of the calls that could lag. */
  share: number;
  longestNs: number;
  /** Of its slow stretch, whether that is under way, and when it begins after a cold start. */
  slowness: number;
  isSlow: boolean;
  slowFromNs: bigint;
  calls: number;
  sends: number;
  /** The send that takes this to 0 lags. */
  sendsLeft: number;
  /** One call lags at a time, so that its neighbours get past it. */
  laggingUntilNs: number;
  repaidNs: number;
}

const numbersOf = (...names: SyscallName[]) => new Set(names.map((name) => SYSCALLS[name].number));
const WRITES = numbersOf('write', 'writev', 'sendto', 'sendmsg');
/** What a process's first thread only reads, it waits for, so nothing could overtake that. */
const SEEN_BY_OTHERS = new Set([
  ...numbersOf('write', 'pwrite64', 'rename', 'renameat', 'unlink', 'unlinkat', 'mkdir', 'rmdir', 'link', 'connect'),
  SHIM_CALLS.start,
]);

/** A run's first calls are as likely to lag as all the rest, as with the priority changes of PCT. */
function shareNow({ style, share }: Pace, count: number): number {
  return style === 'few' ? 1 / (2 + (count % 256) / 2) : share;
}

function drawSendGap(pace: Pace): number {
  const share = shareNow(pace, pace.sends) / 2;
  const gap = Math.ceil(-Math.log(1 - draw(pace.key, -1 - pace.sends)) / share) || 1;
  return gap + Math.min(THINNING.longestGap, Math.floor(pace.sends / THINNING.sends));
}

/** Whoever places an event counts on how far the program has come by then, and on how long its effects take. */
export const isTimed = ({ events }: Scenario) => events.some(({ drawn, action }) => !drawn && action.type !== 'reseed');

export interface PaceEvent {
  owner: 'pace';
  node: GuestNode;
  pace: Pace;
  isSlow: boolean;
}

function setSlow(node: GuestNode, pace: Pace, isSlow: boolean): void {
  if (isSlow !== pace.isSlow) node.slowness = isSlow ? node.slowness * pace.slowness : node.slowness / pace.slowness;
  pace.isSlow = isSlow;
}

export function runPaceEvent({ node, pace, isSlow }: PaceEvent): void {
  if (node.pace === pace) setSlow(node, pace, isSlow);
}

export function evenOut(node: GuestNode): void {
  if (node.pace) setSlow(node, node.pace, false);
  node.pace = undefined;
}

export const slowStartNs = ({ slowFromNs }: Pace, drawnAtNs: bigint) => (drawnAtNs === 0n ? slowFromNs : drawnAtNs);

export function paceOf(scenario: Scenario, seed: bigint, node: number): Pace | undefined {
  const key = keyOf(`${seed}:pace:${node}`);
  const next = drawsOf(subkey(key, 0));
  const style = drawOne(next, STYLES);
  if (scenario.pace === 'even' || style === 'even') return undefined;
  const slowness = drawOne(next, SLOWNESSES);
  const usefulLagsNs = LONGEST_LAGS_NS.filter((lagNs) => lagNs >= slowness * CALLS_TO_OVERTAKE * 1e3);
  const pace: Pace = {
    style,
    key,
    share: drawMagnitude(next, 0.2, 0.7),
    longestNs: isTimed(scenario) ? LONGEST_LAGS_NS[0]! : drawOne(next, usefulLagsNs),
    slowness: isTimed(scenario) ? 1 : slowness,
    isSlow: false,
    slowFromNs: toNs(drawMagnitude(next, SLOW_FROM_NS.least, SLOW_FROM_NS.most)),
    calls: 0,
    sends: 0,
    sendsLeft: 0,
    laggingUntilNs: 0,
    repaidNs: 0,
  };
  // A latency that the scenario states is the whole of it.
  pace.sendsLeft = scenario.network.latency ? Infinity : drawSendGap(pace);
  return pace;
}

export function drawPace(node: GuestNode, scenario: Scenario, timeline: Timeline): void {
  evenOut(node);
  const pace = (node.pace = paceOf(scenario, timeline.seed, node.index));
  if (!pace || pace.slowness === 1) return;
  const fromNs = slowStartNs(pace, timeline.nowNs);
  addEvent(timeline, fromNs, { owner: 'pace', node, pace, isSlow: true });
  addEvent(timeline, fromNs + SLOW_START_NS, { owner: 'pace', node, pace, isSlow: false });
}

function isChosen(pace: Pace, { thread, number }: Call, { paths, service }: CallFacts): boolean {
  const count = ++pace.calls;
  const place = pace.style === 'thread' ? thread.tid : keyOf(`${number}:${paths?.[0] ?? service ?? count}`);
  if (pace.style === 'thread' || pace.style === 'site') return draw(subkey(pace.key, 1), place) < 1 / STARVED;
  return draw(pace.key, count) < shareNow(pace, count);
}

function lag(pace: Pace, call: Call, socket: object | undefined, log: CallLog | undefined): void {
  const nowNs = Number(call.nowNs);
  const { longestLags, repaymentTimes } = ALLOWANCE;
  if (nowNs < pace.laggingUntilNs || pace.repaidNs - nowNs > longestLags * repaymentTimes * pace.longestNs) return;
  const usefulNs = (pace.isSlow ? pace.slowness : 1) * CALLS_TO_OVERTAKE * 1e3;
  const shortestNs = Math.max(usefulNs, pace.longestNs / (pace.style === 'tail' ? 12 : 3));
  const lagNs = toNs(drawMagnitude(drawsOf(subkey(pace.key, nowNs)), shortestNs, pace.longestNs));
  pace.laggingUntilNs = nowNs + Number(lagNs);
  pace.repaidNs = Math.max(pace.repaidNs, nowNs) + repaymentTimes * Number(lagNs);
  holdBack(call.world, lagNs, WRITES.has(call.number) ? socket : undefined);
  log?.addLag(lagNs);
}

export function paceCall(call: Call, log: CallLog | undefined): void {
  const { number, process, thread } = call;
  const pace = process.node.pace!;
  const written = WRITES.has(number) ? process.slots[call.int(0)]?.description : undefined;
  if (written?.kind === 'socket') {
    pace.sends++;
    if (--pace.sendsLeft > 0) return;
    pace.sendsLeft = drawSendGap(pace);
    // A datagram never lags. It counts, so that the shim gets to post longer runs of them too.
    return written.socket.protocol === 'udp' ? undefined : lag(pace, call, written.socket, log);
  }
  if (call.posted || (thread.tid === process.pid && !SEEN_BY_OTHERS.has(number))) return;
  const facts = factsOf(call);
  if (!facts || isLoading(facts)) return;
  const isStated = facts.paths
    ? layerWith(process.node.files, 'latency')
    : facts.socket && call.world.schedule.network.latency;
  const canLag = !isStated && (!facts.socket || facts.family === 'connect');
  if (canLag && isChosen(pace, call, facts)) lag(pace, call, undefined, log);
}
