// All that the observer remembers in a run. It is plain data inside the run's state, so a snapshot copies it.
import type { NodeView } from '../../types/checks.d.ts';
import { type Capture, createCapture } from '../base/capture.ts';
import { type Checking, startChecking } from '../checks/checking.ts';
import type { HttpRequest } from '../net/http-request.ts';
import type { Run } from '../run/run.ts';
import { addEventFirst } from '../timeline/timeline.ts';
import type { ChecksSpec, GuestNode } from '../world.ts';
import type { Command } from './command.ts';
import { type Baseline, takeBaseline } from './health.ts';

/** After the schedule's events of the same instant. It takes no index, so the observer reorders no ties. */
const SEQUENCE = 2 ** 31;

export type Answer = Pick<NodeView, 'sample' | 'error'>;

/** The question to one node in one round. */
export interface Probe {
  node: GuestNode;
  request?: HttpRequest;
  command?: Command;
  answer?: Answer;
}

export interface ObserverState {
  checking: Checking;
  /** The round that still waits for answers. */
  round?: { atNs: bigint; deadlineNs: bigint; probes: Probe[] };
  nextRoundNs: bigint;
  baseline: Baseline;
  /** By node: what it waited for just before the last round woke it. */
  waits: Map<string, string[]>;
  /** Since when nothing but the observer has had anything left to do. */
  atRestSinceNs?: bigint;
  /** By node: the boot whose output was seen last. */
  outputBoots: number[];
  /** By node, and empty unless a check needs everything. */
  logs: Capture[];
  final?: Command;
  /** The observer has one timer. An event for any other time has gone stale. */
  timerNs?: bigint;
  /** The run has its outcome, so no more rounds are due. */
  closing: boolean;
}

export type ObserverEvent = { owner: 'observer'; step: 'timer' } | { owner: 'observer'; step: 'socket'; probe: Probe };

export function createObserverState({ schedule, state }: Run, checks: ChecksSpec): ObserverState {
  const checking = startChecking(checks, schedule.nodes);
  return {
    checking,
    nextRoundNs: checks.sample?.everyNs ?? 0n,
    baseline: takeBaseline(state),
    waits: new Map(),
    outputBoots: [],
    logs: checking.keepsEverything ? schedule.nodes.map(createCapture) : [],
    closing: false,
  };
}

export function setTimer(run: Run, observer: ObserverState, atNs: bigint): void {
  observer.timerNs = atNs;
  addEventFirst(run.state.world.timeline, atNs, SEQUENCE, { owner: 'observer', step: 'timer' });
}
