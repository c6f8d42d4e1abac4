import { drawBits64, type Fate, fate } from '../../timeline/fate.ts';
import { NEVER } from '../../timeline/time.ts';
import type { GuestNode, Kernel, World } from '../../world.ts';
import { retain } from '../descriptors/table.ts';
import type { FileContext } from '../files/context.ts';
import { copySettings, createSettings } from '../machine/settings.ts';
import { createHints } from '../scheduling/hints.ts';
import type { Process, Space, Thread } from './process.ts';

/** Pids are not used again within a boot, so a stale one never hits another process. */
export function nextPid(node: GuestNode): number {
  return ++node.lastPid;
}

export function createProcess(world: World, node: GuestNode, files: FileContext): Process {
  const pid = nextPid(node);
  const process: Process = {
    pid,
    node,
    parent: undefined,
    children: [],
    groupId: pid,
    // As under a shell, the first process leads its group but not its session.
    sessionId: 1,
    startedNs: world.timeline.nowNs,
    cpuNs: 0n,
    childrenCpuNs: 0n,
    transfers: 0,
    transferredNs: world.timeline.nowNs,
    executable: '',
    execs: 0,
    argumentArea: { address: 0, sizeBytes: 0 },
    environment: [],
    threads: new Map(),
    slots: [],
    files,
    settings: createSettings(node.spec.user),
    signalActions: new Map(),
    pendingSignals: [],
    signalArrived: { waiters: [] },
    timers: new Map(),
    childChanged: { waiters: [] },
    stopped: false,
    unreportedStatus: undefined,
    waitStatus: undefined,
  };
  node.processes.set(pid, process);
  return process;
}

export function createChild(world: World, parent: Process): Process {
  const child = createProcess(world, parent.node, { ...parent.files });
  const { groupId, sessionId, executable, argumentArea, environment } = parent;
  Object.assign(child, { parent, groupId, sessionId, executable, argumentArea, environment });
  child.settings = copySettings(parent.settings);
  child.signalActions = new Map(parent.signalActions);
  child.slots = parent.slots.map((slot) => slot && { ...slot });
  for (const slot of child.slots) if (slot) retain(slot.description);
  parent.children.push(child);
  return child;
}

export function createSpace(world: World, owner: Process): Space {
  return {
    id: ++world.scheduler.lastSpaceId,
    owner,
    threads: new Map(),
    blocked: [],
    idleUntilNs: 0n,
    parkedUntilNs: 0n,
    deadlineNs: NEVER,
    armedNs: [],
    needsAttention: false,
    queued: false,
    ended: false,
    mappings: [],
    seedCells: [],
    hints: createHints(),
  };
}

export function createThread(process: Process, space: Space, tid: number, signalMask: bigint): Thread {
  const thread: Thread = {
    tid,
    process,
    space,
    blocked: undefined,
    signalMask,
    maskToRestore: undefined,
    pendingSignals: [],
    // The shim knows nothing of the thread yet.
    signalInFlight: true,
    robustList: 0,
    spinsSinceNs: 0n,
    stalls: [],
    ended: false,
  };
  process.threads.set(tid, thread);
  space.threads.set(tid, thread);
  return thread;
}

export function drawForProcess({ timeline }: World, { node, pid, execs }: Process, purpose: string): Fate {
  return fate(timeline.seed, `${purpose}:${node.index}:${node.boots}:${pid}:${execs}`);
}

export function sendKeys({ world, outside }: Kernel, space: Space): void {
  const key = (purpose: string) => drawBits64(drawForProcess(world, space.owner, purpose));
  outside.guests.wireOf(space.id).keys(key('entropy'), key(`threads${world.schedule.threadOrder}`));
}
