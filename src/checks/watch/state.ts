// All that the observer remembers in a run. It is plain data inside the run's state, so a snapshot copies it.
import type { NodeView } from '../../../types/checks.d.ts';
import { hostPathOf, type RootMap } from '../../host/root-map.ts';
import type { GuestNode } from '../../kernel/world.ts';
import type { Run } from '../../run/run.ts';
import type { ChecksSpec } from '../../spec/checks.ts';
import { scheduleFirst } from '../../timeline/timeline.ts';
import { createObserver, type Observer } from '../observer.ts';
import { type Capture, createCapture } from './capture.ts';
import type { Command } from './command.ts';
import { type Baseline, takeBaseline } from './health.ts';
import type { HttpRequest } from './http.ts';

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

export interface Watch {
  observer: Observer;
  /** The round that still waits for answers. */
  round?: { atNs: bigint; probes: Probe[] };
  nextRoundNs: bigint;
  baseline: Baseline;
  /** By node: what it waited for just before the last round woke it. */
  waits: Map<string, string[]>;
  /** Since when nothing but the observer has had anything left to do. */
  atRestSinceNs?: bigint;
  /** By node: the boot whose output was seen last. */
  outputBoots: number[];
  /** By node, and only for a checker module. */
  logs?: Capture[];
  final?: Command;
  /** The observer has one timer. An event for any other time has gone stale. */
  timerNs?: bigint;
  /** The run has its outcome, so no more rounds are due. */
  closing: boolean;
}

type ObserverEvent = { owner: 'observer'; step: 'timer' } | { owner: 'observer'; step: 'socket'; probe: Probe };

declare module '../../timeline/timeline.ts' {
  interface EventsByOwner {
    observer: ObserverEvent;
  }
}

/** A user's modules load on the host, where the project may have moved since the run was recorded. */
function withHostPaths(checks: ChecksSpec, rootMap: RootMap | undefined): ChecksSpec {
  const { module, linearizable } = checks;
  return {
    ...checks,
    module: module && hostPathOf(module, rootMap),
    linearizable: linearizable && { ...linearizable, model: hostPathOf(linearizable.model, rootMap) },
  };
}

export function createWatch({ schedule, state, setup }: Run): Watch {
  const checks = withHostPaths(schedule.checks!, setup.rootMap);
  const names = schedule.nodes.map(({ name }) => name);
  return {
    observer: createObserver(checks, names),
    nextRoundNs: checks.sample?.everyNs ?? 0n,
    baseline: takeBaseline(state),
    waits: new Map(),
    outputBoots: [],
    logs: checks.module ? names.map(createCapture) : undefined,
    closing: false,
  };
}

export function setTimer(run: Run, watch: Watch, atNs: bigint): void {
  watch.timerNs = atNs;
  scheduleFirst(run.state.world.timeline, atNs, SEQUENCE, { owner: 'observer', step: 'timer' });
}
