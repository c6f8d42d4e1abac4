// How one host's attempts to be served at one destination are going. The built-in checks judge from it.
import { MILLISECOND } from '../../timeline/time.ts';
import { addEvent } from '../../timeline/timeline.ts';
import type { Host } from '../host.ts';
import type { Network } from '../network.ts';
import { FIRST_EPHEMERAL_PORT } from '../ports.ts';

/** `setTimeout(retry)` is no pause. */
const SHORTEST_PAUSE_NS = 2n * MILLISECOND;
/** A streak is looked at each time that it has grown by this many. */
export const STREAK_STEP = 128;

export interface Attempts {
  from: Host;
  to: Host;
  /** 0 for an ephemeral one, which differs from run to run. */
  port: number;
  connects: number;
  requests: number;
  lastConnectNs: bigint;
  streak: Streak | undefined;
}

/** Failures with no success between them. */
export interface Streak {
  failures: number;
  startNs: bigint;
  lastNs: bigint;
  /** Its host's, at that time. */
  laggedNs: bigint;
  /** When it reached each multiple of `STREAK_STEP`. */
  stepsNs: bigint[];
  /** The latest attempts in a row that came at once after a failure. */
  hasty: number;
  hastySinceNs: bigint;
  /** How many requests its host had been sent when it began. */
  heardBefore: number;
  /** Whether the latest failure was an error in reply, and not a connection that broke. */
  isRefusal: boolean;
}

export interface StreakEvent {
  owner: 'streak';
  attempts: Attempts;
}

export function attemptsAt(from: Host, to: Host, givenPort: number): Attempts {
  const port = givenPort < FIRST_EPHEMERAL_PORT ? givenPort : 0;
  const key = to.node * 65_536 + port;
  if (!from.attempts.has(key)) {
    from.attempts.set(key, { from, to, port, connects: 0, requests: 0, lastConnectNs: 0n, streak: undefined });
  }
  return from.attempts.get(key)!;
}

export function noteAttempt({ streak, from }: Attempts, nowNs: bigint): void {
  if (!streak) return;
  if (nowNs - streak.lastNs - (from.laggedNs - streak.laggedNs) < SHORTEST_PAUSE_NS) streak.hasty++;
  else Object.assign(streak, { hasty: 0, hastySinceNs: nowNs });
}

export function noteFailure({ timeline }: Network, attempts: Attempts, isRefusal: boolean): void {
  const { nowNs } = timeline;
  const heardBefore = attempts.from.requestsHeard;
  const streak = (attempts.streak ??= {
    failures: 0,
    startNs: nowNs,
    lastNs: nowNs,
    laggedNs: 0n,
    stepsNs: [],
    hasty: 0,
    hastySinceNs: nowNs,
    heardBefore,
    isRefusal,
  });
  streak.lastNs = nowNs;
  streak.laggedNs = attempts.from.laggedNs;
  streak.isRefusal = isRefusal;
  if (++streak.failures % STREAK_STEP > 0) return;
  streak.stepsNs.push(nowNs);
  addEvent(timeline, nowNs, { owner: 'streak', attempts });
}

const REFUSAL = /^(HTTP\/1\.\d (5|429)|-[A-Z]{3})/;

/** The start of a reply. HTTP's 5xx and 429 and the errors of Redis are failures. */
export function noteReply(network: Network, attempts: Attempts, bytes: Uint8Array): void {
  const mayRefuse = bytes[0] === 0x2d || (bytes[0] === 0x48 && bytes[9] !== 0x32);
  if (mayRefuse && REFUSAL.test(String.fromCharCode(...bytes.subarray(0, 12)))) noteFailure(network, attempts, true);
  else attempts.streak = undefined;
}
