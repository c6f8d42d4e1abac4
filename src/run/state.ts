// All of a run that changes, as one plain value. A snapshot is a clone of it.
import { createClock } from '../clock/clock.ts';
import { createFileSystems } from '../disk/mounts.ts';
import type { Discarded } from '../disk/power-cut.ts';
import type { Storage } from '../disk/storage.ts';
import { createFaultState, type FaultState } from '../faults/stage.ts';
import { createConsole, type Terminal } from '../kernel/descriptors/console.ts';
import { createScheduler } from '../kernel/scheduling/run-queue.ts';
import type { GuestNode, World } from '../kernel/world.ts';
import { createNetwork } from '../net/network.ts';
import { observerCommands } from '../spec/checks.ts';
import { DEFAULT_DISK_MODEL } from '../spec/defaults.ts';
import { createDigest } from '../timeline/digest.ts';
import { createTimeline } from '../timeline/timeline.ts';
import { type Visit, watchServices } from './live/visits.ts';
import type { Outcome } from './outcome.ts';
import type { Schedule } from './schedule.ts';
import type { Evidence } from './verdict.ts';

export interface NodeState {
  /** `stopping` and `down` are a fault's doing, and `exited` the node's own. */
  phase: 'waiting' | 'up' | 'stopping' | 'down' | 'exited';
  poweredOff: boolean;
  /** The end of what it has printed since it last started. */
  tail: Uint8Array[];
  tailBytes: number;
  /** Across restarts. */
  printedBytes: number;
  /** How many of those came before it was last told to stop. */
  printedBeforeStopBytes: number;
  lastWaitStatus: number | undefined;
  startedNs: bigint;
  /** How often it has died by itself within moments of starting. */
  falseStarts: number;
}

export interface RunState {
  world: World;
  nodes: NodeState[];
  /** Where the observer's commands run, if it has any. It is none of the world's nodes, so no fault can name it. */
  observerMachine: GuestNode | undefined;
  faults: FaultState;
  powerCuts: { node: number; atNs: bigint; discarded: Discarded }[];
  unsupported: Set<string>;
  /** What the checks have to show for themselves. */
  evidence: Evidence;
  /** Connections with an end on the host, by their number. */
  visits: Map<number, Visit>;
  /** How many connections guests have made to real services. */
  serviceVisits: number;
  /** How many bytes from outside have entered a guest's connection. */
  visitedBytes: number;
  listenersSeen: number;
  /** For the state of extensions, by their name. */
  extensions: Record<string, unknown>;
  outcome: Outcome | undefined;
}

/** Each node's pids start apart from the others', so that files named after them in a volume do not collide. */
export function firstPid(index: number): number {
  return 1000 * (index + 1);
}

/** The underscore keeps it apart from every name that a node can have. */
export const OBSERVER_NAME = '_observer';

function withObserverMachine(schedule: Schedule): Schedule {
  if (observerCommands(schedule.checks).length === 0) return schedule;
  const spec = { ...schedule.nodes[0]!, name: OBSERVER_NAME, skewNs: 0n, disk: { model: DEFAULT_DISK_MODEL } };
  return { ...schedule, nodes: [...schedule.nodes, spec] };
}

export function createRunState(schedule: Schedule, storage: Storage, attached: boolean, terminal?: Terminal): RunState {
  const timeline = createTimeline(schedule.bootSeed);
  const machines = withObserverMachine(schedule);
  const clocks = machines.nodes.map((spec) => createClock(schedule.startTimeNs + spec.skewNs));
  const fileSystems = createFileSystems(machines, timeline, clocks, storage);
  const nodes = machines.nodes.map((spec, index): GuestNode => ({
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
    semaphoreSets: new Map(),
  }));
  const network = createNetwork(machines, timeline);
  watchServices(network);
  const [observerMachine] = nodes.splice(schedule.nodes.length);
  if (observerMachine) network.hosts[observerMachine.index]!.spared = true;
  return {
    world: {
      scenario: schedule,
      timeline,
      digest: createDigest(),
      network,
      nodes,
      scheduler: createScheduler(),
      console: createConsole(attached, terminal),
      sharedFutexes: new Map(),
      lastDescriptionId: 0,
    },
    nodes: nodes.map(() => ({
      phase: 'waiting',
      poweredOff: false,
      tail: [],
      tailBytes: 0,
      printedBytes: 0,
      printedBeforeStopBytes: 0,
      lastWaitStatus: undefined,
      startedNs: 0n,
      falseStarts: 0,
    })),
    observerMachine,
    faults: createFaultState(),
    powerCuts: [],
    unsupported: new Set(),
    evidence: {},
    visits: new Map(),
    serviceVisits: 0,
    visitedBytes: 0,
    listenersSeen: -1,
    extensions: {},
    outcome: undefined,
  };
}
