// The state in which a run starts.
import { hasChannel, observerCommands } from '../checks/kinds/index.ts';
import { createClock } from '../clock/clock.ts';
import { createFileSystems } from '../disk/mounts.ts';
import type { Storage } from '../disk/storage.ts';
import { drawPace } from '../faults/pace.ts';
import { createFaultState } from '../faults/stage.ts';
import { createConsole } from '../kernel/descriptors/console.ts';
import { createScheduler } from '../kernel/scheduling/run-queue.ts';
import { createNetwork } from '../net/network.ts';
import { DEFAULT_DISK_MODEL } from '../spec/defaults.ts';
import type { Schedule } from '../spec/scenario.ts';
import { createDigest } from '../timeline/digest.ts';
import { drawInteger, fate } from '../timeline/fate.ts';
import { MILLISECOND } from '../timeline/time.ts';
import { createTimeline } from '../timeline/timeline.ts';
import type { GuestNode, RunState } from '../world.ts';
import { expectServiceCalls } from './input/visits.ts';
import type { RunSetup } from './setup.ts';
import { trustStandIns } from './trust.ts';

/** Each node's pids start apart from the others', so that files named after them in a volume do not collide. */
export function firstPid(index: number): number {
  return 1000 * (index + 1);
}

/** The underscore keeps it apart from every name that a node can have. */
export const OBSERVER_NAME = '_observer';

function withObserverMachine(schedule: Schedule): Schedule {
  if (observerCommands(schedule.checks).length === 0) return schedule;
  const plain = { image: undefined, user: undefined, mounts: undefined, forwards: undefined };
  const spec = {
    ...schedule.nodes[0]!,
    ...plain,
    name: OBSERVER_NAME,
    skewNs: 0n,
    disk: { model: DEFAULT_DISK_MODEL },
  };
  return { ...schedule, nodes: [...schedule.nodes, spec] };
}

export function createRunState(schedule: Schedule, storage: Storage, setup: RunSetup): RunState {
  const timeline = createTimeline(schedule.bootSeed);
  const machines = withObserverMachine(schedule);
  // A machine's two clocks do not pass their milliseconds together, so a timer can seem one of them early.
  const draw = fate(schedule.bootSeed, 'phase');
  const [wallNs, uptimeNs] = [0, 1].map(() => BigInt(drawInteger(draw, Number(MILLISECOND))));
  const clocks = machines.nodes.map((spec) => createClock(schedule.startTimeNs + spec.skewNs + wallNs!, uptimeNs));
  const fileSystems = createFileSystems(machines, timeline, clocks, storage);
  const nodes = machines.nodes.map((spec, index): GuestNode => ({
    index,
    spec,
    boots: 0,
    life: {
      phase: 'waiting',
      poweredOff: false,
      tail: [],
      tailBytes: 0,
      printedBytes: 0,
      printedBeforeStopBytes: 0,
      lastWaitStatus: undefined,
      startedNs: 0n,
      falseStarts: 0,
      isReady: false,
      probe: undefined,
    },
    clock: clocks[index]!,
    files: fileSystems[index]!,
    processes: new Map(),
    main: undefined,
    lastPid: firstPid(index),
    paused: false,
    anchoring: undefined,
    pace: undefined,
    slowness: 1,
    queuedSpaces: 0,
    segments: new Map(),
    semaphoreSets: new Map(),
  }));
  for (const node of nodes) trustStandIns(schedule, storage, node);
  const network = createNetwork(machines, timeline);
  expectServiceCalls(network);
  const [observerMachine] = nodes.splice(schedule.nodes.length);
  if (observerMachine) network.hosts[observerMachine.index]!.spared = true;
  // A boot that seeds share stays even.
  if (schedule.seed === schedule.bootSeed) for (const node of nodes) drawPace(node, schedule, timeline);
  return {
    world: {
      schedule,
      timeline,
      digest: createDigest(),
      network,
      nodes,
      scheduler: createScheduler(),
      console: createConsole(setup.attached, setup.terminal, setup.descriptors),
      sharedFutexes: new Map(),
      lastDescriptionId: 0,
      hasChannel: hasChannel(schedule.checks) || setup.takesNotes === true,
    },
    observerMachine,
    faults: createFaultState(),
    watch: { open: [], excused: new Set() },
    powerCuts: [],
    unsupported: new Set(),
    evidence: {},
    visits: new Map(),
    serviceVisits: 0,
    visitedBytes: 0,
    listenersSeen: -1,
    observer: undefined,
    outcome: undefined,
  };
}
