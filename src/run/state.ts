// All of a run that changes, as one plain value. A snapshot is a clone of it.
import { createClock } from '../clock/clock.ts';
import { createFileSystems, type powerCut } from '../disk/file-system.ts';
import type { Storage } from '../disk/storage.ts';
import { createFaultState, type FaultState } from '../faults/stage.ts';
import { createConsole, type Terminal } from '../kernel/descriptors/console.ts';
import { createScheduler } from '../kernel/scheduling/run-queue.ts';
import type { GuestNode, World } from '../kernel/world.ts';
import { createNetwork } from '../net/network.ts';
import { createDigest } from '../timeline/digest.ts';
import { createTimeline } from '../timeline/timeline.ts';
import type { Visit } from './live/inputs.ts';
import type { Outcome } from './outcome.ts';
import type { Schedule } from './schedule.ts';

export interface NodeState {
  /** `stopping` and `down` are a fault's doing, and `exited` the node's own. */
  phase: 'waiting' | 'up' | 'stopping' | 'down' | 'exited';
  poweredOff: boolean;
  diskErrorsAtStart: number;
  /** The end of what it has printed since it last started. */
  tail: Uint8Array[];
  tailBytes: number;
  lastWaitStatus: number | undefined;
}

export interface RunState {
  world: World;
  nodes: NodeState[];
  faults: FaultState;
  powerCuts: { node: number; atNs: bigint; discarded: ReturnType<typeof powerCut> }[];
  unsupported: Set<string>;
  /** Connections from outside to published ports, by their number. */
  visits: Map<number, Visit>;
  listenersSeen: number;
  /** For the state of extensions, by their name. */
  extensions: Record<string, unknown>;
  outcome: Outcome | undefined;
}

/** Each node's pids start apart from the others', so that files named after them in a volume do not collide. */
export function firstPid(index: number): number {
  return 1000 * (index + 1);
}

export function createRunState(schedule: Schedule, storage: Storage, attached: boolean, terminal?: Terminal): RunState {
  const timeline = createTimeline(schedule.bootSeed);
  const clocks = schedule.nodes.map((spec) => createClock(schedule.startTimeNs + spec.skewNs));
  const fileSystems = createFileSystems(schedule, timeline, clocks, storage);
  const nodes = schedule.nodes.map((spec, index): GuestNode => ({
    index,
    spec,
    boots: 0,
    clock: clocks[index]!,
    files: fileSystems[index]!,
    processes: new Map(),
    main: undefined,
    lastPid: firstPid(index),
    paused: false,
    watch: undefined,
    segments: new Map(),
  }));
  return {
    world: {
      scenario: schedule,
      timeline,
      digest: createDigest(),
      network: createNetwork(schedule, timeline),
      nodes,
      scheduler: createScheduler(),
      console: createConsole(attached, terminal),
      sharedFutexes: new Map(),
      lastDescriptionId: 0,
    },
    nodes: nodes.map(() => ({
      phase: 'waiting',
      poweredOff: false,
      diskErrorsAtStart: 0,
      tail: [],
      tailBytes: 0,
      lastWaitStatus: undefined,
    })),
    faults: createFaultState(),
    powerCuts: [],
    unsupported: new Set(),
    visits: new Map(),
    listenersSeen: -1,
    extensions: {},
    outcome: undefined,
  };
}
