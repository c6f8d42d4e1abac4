// When nodes start and stop, and what an exit means for the run.
import { UsageError } from '../base/errors.ts';
import { restartMonotonic } from '../clock/clock.ts';
import { powerCut } from '../disk/power-cut.ts';
import { faultOf } from '../faults/kinds/index.ts';
import { stillHit } from '../faults/on-nodes.ts';
import { SLOW_START_NS } from '../faults/pace.ts';
import type { Firing } from '../faults/stage.ts';
import { startNode } from '../kernel/node.ts';
import { endAllProcesses } from '../kernel/process/exit.ts';
import { setNodeUp } from '../net/network.ts';
import { MILLISECOND, SECOND } from '../timeline/time.ts';
import { addEvent } from '../timeline/timeline.ts';
import { CHANNEL_PATH, NOTES_PATH } from '../wire/notes.ts';
import type { GuestNode, RunState } from '../world.ts';
import { whyNotStarted } from './ending.ts';
import { environmentOf } from './environment.ts';
import { stoppedInOrder, stoppedOnDiskError } from './excused-exits.ts';
import { describeExit, exitFailure } from './outcome.ts';
import { beginProbing, isMet } from './readiness.ts';
import type { Run } from './run.ts';
import { firstPid } from './state.ts';
import { tailLines, WORKLOAD_TAIL_BYTES } from './tail.ts';
import { failedTests, testsOutcome } from './test-runners.ts';
import { trustVariables } from './trust.ts';

const DEFAULT_RESTART_NS = SECOND;
/** Loading any program takes less virtual time than this. */
const SHORTEST_LIFE_NS = 250n * MILLISECOND;

/** `review` looks at a node once the fault that stopped it has scheduled its healing. */
export interface LifecycleEvent {
  owner: 'lifecycle';
  step: 'start' | 'review';
  node: GuestNode;
  boots: number;
}

function plan(run: Run, step: LifecycleEvent['step'], node: GuestNode, delayNs: bigint): void {
  const { timeline } = run.state.world;
  addEvent(timeline, timeline.nowNs + delayNs, { owner: 'lifecycle', step, node, boots: node.boots });
}

function announce(run: Run, node: GuestNode, up: boolean, text: string): void {
  for (const extension of run.extensions) extension.lifeChanged?.(node, up, text);
}

/** Its first start must not depend on how far the listener's guest has run ahead, so it is an event of its own. */
export function startWaitingNodes(run: Run): void {
  const { world } = run.state;
  run.state.listenersSeen = world.network.listenersChanged;
  for (const node of world.nodes) {
    if (node.life.phase !== 'waiting' || !node.spec.startAfter.every((awaited) => isMet(world, awaited))) continue;
    node.life.phase = 'down';
    plan(run, 'start', node, node.spec.startAfter.length > 0 ? 1n : 0n);
  }
}

export function variablesOf({ schedule, setup, state: { world } }: Run, { spec }: GuestNode): Record<string, string> {
  const inherited = { ...setup.environment, ...trustVariables(schedule) };
  const variables = environmentOf(spec, spec.image ? trustVariables(schedule) : inherited);
  if (world.timeZone !== undefined) variables.TZ ??= world.timeZone;
  if (schedule.checks?.assertions) variables.ANTITHESIS_SDK_LOCAL_OUTPUT = CHANNEL_PATH;
  if (world.hasChannel) variables.WEFT_HISTORY = CHANNEL_PATH;
  if (setup.takesNotes) variables.NODE_OPTIONS = `--require=${NOTES_PATH} ${variables.NODE_OPTIONS ?? ''}`;
  return variables;
}

export function start(run: Run, node: GuestNode, always: boolean): void {
  const state = node.life;
  if (node.main || (state.phase !== 'down' && !always)) return;
  if (state.poweredOff) {
    restartMonotonic(node.clock, run.state.world.timeline.nowNs);
    node.lastPid = firstPid(node.index);
  }
  Object.assign(state, {
    phase: 'up',
    poweredOff: false,
    startedNs: run.state.world.timeline.nowNs,
    tail: [],
    tailBytes: 0,
  });
  node.files.lastErrorNs = undefined;
  const problem = startNode(run.kernel, node, variablesOf(run, node));
  if (!problem) {
    beginProbing(run, node);
    startWaitingNodes(run);
    return announce(run, node, true, node.boots > 1 ? 'started again' : 'started');
  }
  const reason = run.setup.attached ? problem : `${node.spec.name}: ${problem}`;
  if (node.boots === 0) throw new UsageError(reason);
  run.end({ reason, end: 'exit', signature: reason, details: [] });
}

export function stop(run: Run, node: GuestNode, mode: 'power' | 'kill' | 'graceful'): boolean {
  const { kernel } = run;
  const state = node.life;
  if (mode === 'graceful') {
    if (state.phase !== 'up') return false;
    state.phase = 'stopping';
    state.printedBeforeStopBytes = state.printedBytes;
    return true;
  }
  if (mode === 'power' ? state.poweredOff || node.boots === 0 : !node.main) return false;
  if (node.main) state.phase = 'down';
  endAllProcesses(kernel, node, mode === 'power');
  announce(run, node, false, mode === 'power' ? 'lost power' : 'was killed');
  if (mode === 'power') {
    state.poweredOff = true;
    setNodeUp(kernel.world.network, node.index, false);
    const discarded = powerCut(node.files, kernel.outside.storage);
    run.state.powerCuts.push({ node: node.index, atNs: kernel.world.timeline.nowNs, discarded });
  }
  plan(run, 'review', node, 0n);
  return true;
}

function willRestart(firing: Firing, node: GuestNode): boolean {
  return faultOf(firing.event.action).restarts === true && stillHit(firing).includes(node);
}

function hasStartPending({ state }: Run, node: GuestNode): boolean {
  const isDown = node.life.phase === 'down';
  const events = state.faults.armed.map((armed) => armed.event);
  for (const { event } of state.world.timeline.heap) {
    if (event.owner === 'lifecycle' && event.step === 'start' && event.node === node) return true;
    if (event.owner !== 'fault') continue;
    if (event.step === 'fire') events.push(event.event);
    else if (event.step === 'heal' && isDown && willRestart(event.firing, node)) return true;
  }
  return events.some(({ action }) => action.type === 'start' && action.node === node.index);
}

function endIfOver(run: Run): void {
  const { world } = run.state;
  const workloads = world.nodes.filter((node) => node.spec.workload);
  startWaitingNodes(run);
  const isOver = (node: GuestNode) => !node.main && !hasStartPending(run, node);
  const end = (reason: string) => run.end({ reason, end: 'exit', details: [] });
  if (workloads.length === 0) {
    if (world.nodes.every(isOver)) end('every node has exited');
  } else if (workloads.every((node) => node.life.phase === 'exited' && isOver(node))) {
    end('every workload exited with status 0');
  }
}

export function runLifecycleEvent(run: Run, { step, node, boots }: LifecycleEvent): void {
  if (node.boots !== boots) return;
  if (step === 'start') return start(run, node, false);
  // Being stopped by a fault is no exit for a workload.
  const stranded = node.spec.workload && node.life.phase === 'down' && !hasStartPending(run, node);
  if (stranded) plan(run, 'start', node, DEFAULT_RESTART_NS);
  else endIfOver(run);
}

function isJustStarted({ world }: RunState, node: GuestNode): boolean {
  return (
    node.files.lastErrorNs === undefined &&
    world.timeline.nowNs - node.life.startedNs < SHORTEST_LIFE_NS + SLOW_START_NS
  );
}

/** A node that `restart` only ever brought back to die again has taken no part in the run. */
export function startEvidence(state: RunState, node: GuestNode): true | string {
  if (node.boots === 0) return `${whyNotStarted(state.world, node)}; check its "start_after"`;
  const { falseStarts } = node.life;
  const lives = node.boots - falseStarts - Number(node.main !== undefined && isJustStarted(state, node));
  return falseStarts === 0 || lives > 0 || `${node.spec.name} died at once each time that it started; see its log`;
}

export function nodeExited(run: Run, node: GuestNode, waitStatus: number): void {
  const state = node.life;
  const { workload, restartNs, name } = node.spec;
  const ordered = state.phase === 'stopping' && stoppedInOrder(node, waitStatus);
  announce(run, node, false, describeExit(waitStatus));
  run.log?.addSign(node.index, describeExit(waitStatus), run.state.world.timeline.nowNs);
  state.lastWaitStatus = waitStatus;
  state.phase = ordered || waitStatus !== 0 ? 'down' : 'exited';

  const comesBack = node.spec.restartsAlways && !ordered && !workload;
  if (waitStatus === 0 && comesBack) state.phase = 'down';
  else if (ordered || waitStatus === 0) return plan(run, 'review', node, 0n);
  const tests = workload ? failedTests(tailLines(state, WORKLOAD_TAIL_BYTES)) : [];
  if (tests.length > 0) return run.end(testsOutcome(tests, run.schedule.checks?.known));

  if (isJustStarted(run.state, node)) state.falseStarts++;
  const restarts = !workload && (comesBack || restartNs !== undefined || stoppedOnDiskError(node, state, waitStatus));
  if (restarts) plan(run, 'start', node, restartNs ?? DEFAULT_RESTART_NS);
  else run.end(exitFailure(name, waitStatus, tailLines(state)));
}
