// When a node is ready for those that wait for it. It is asked only until it first is.
import { stripVTControlCharacters } from 'node:util';
import { startBeside } from '../kernel/node.ts';
import { endProcess } from '../kernel/process/exit.ts';
import type { Process } from '../kernel/process/process.ts';
import { SIGKILL } from '../kernel/signals/numbers.ts';
import { advanceRequest, closeRequest, type HttpRequest, startRequest } from '../net/http-request.ts';
import { isListening } from '../net/network.ts';
import type { Awaited } from '../spec/scenario.ts';
import { later, MILLISECOND, MINUTE, SECOND } from '../timeline/time.ts';
import { addEvent } from '../timeline/timeline.ts';
import type { GuestNode, World } from '../world.ts';
import { startWaitingNodes, variablesOf } from './lifecycle.ts';
import { describeExit } from './outcome.ts';
import type { Run } from './run.ts';
import { tailLines } from './tail.ts';

const USUAL_PAUSE_NS = 100n * MILLISECOND;
const ANSWER = { lookEveryNs: 10n * MILLISECOND, timeoutNs: 30n * SECOND };
/** The pause grows with the wait, and then it is given up, so that a node that never gets ready costs little. */
const PATIENCE = { pausesInWait: 10n, longestNs: 10n * MINUTE };

export interface ReadinessProbe {
  askedNs?: bigint;
  process?: Process;
  request?: HttpRequest;
  /** Why the last try failed. */
  problem?: string;
}

export interface ReadinessEvent {
  owner: 'readiness';
  node: GuestNode;
  probe: ReadinessProbe;
}

export function isMet({ nodes, network }: World, { node, port }: Awaited): boolean {
  const { spec, life, boots } = nodes[node]!;
  if (port === 'started') return boots > 0;
  if (port !== undefined) return isListening(network, node, port);
  if (spec.isJob) return life.phase === 'exited';
  return spec.ready ? life.isReady : network.hosts[node]!.listeners.size > 0;
}

export function describeWait({ nodes }: World, { node, port }: Awaited): string {
  const { spec, life } = nodes[node]!;
  if (port !== undefined) return port === 'started' ? `${spec.name} to start` : `${spec.name}:${port} to listen`;
  if (spec.isJob || !spec.ready) return `${spec.name} to ${spec.isJob ? 'finish' : 'listen'}`;
  return `${spec.name} to be ready${life.probe?.problem ? ` (${life.probe.problem})` : ''}`;
}

function plan({ state: { world } }: Run, node: GuestNode, delayNs: bigint): void {
  addEvent(world.timeline, world.timeline.nowNs + delayNs, { owner: 'readiness', node, probe: node.life.probe! });
}

export function beginProbing(run: Run, node: GuestNode): void {
  const { spec, life, index } = node;
  const isAwaited = run.schedule.nodes.some(({ startAfter }) =>
    startAfter.some((each) => each.node === index && !each.port),
  );
  if (!spec.ready || life.isReady || !isAwaited) return;
  life.probe = {};
  if (spec.ready.log === undefined) plan(run, node, spec.ready.everyNs ?? USUAL_PAUSE_NS);
}

function becomeReady(run: Run, node: GuestNode): void {
  Object.assign(node.life, { isReady: true, probe: undefined });
  startWaitingNodes(run);
}

/** `countBytes` have just been added to its log. */
export function noticeReadyLine(run: Run, node: GuestNode, countBytes: number): void {
  const pattern = node.spec.ready?.log;
  const lines = pattern === undefined ? [] : tailLines(node.life, countBytes + 1024);
  if (lines.some((line) => new RegExp(pattern!).test(stripVTControlCharacters(line)))) becomeReady(run, node);
}

/** True, or what is wrong, or undefined while the answer is still to come. */
function answerOf(run: Run, node: GuestNode, probe: ReadinessProbe): true | string | undefined {
  const { network, timeline } = run.state.world;
  const { command, http } = node.spec.ready!;
  const isLate = timeline.nowNs - (probe.askedNs ??= timeline.nowNs) > ANSWER.timeoutNs;
  if (http) {
    const request = (probe.request ??= startRequest(network, node.index, http.port, http.path));
    const reply = advanceRequest(network, request) ?? (isLate ? { error: 'no answer' } : undefined);
    if (reply) closeRequest(network, request, 'text' in reply);
    return reply && ('text' in reply || reply.error);
  }
  const started = probe.process ?? startBeside(run.kernel, node, command!, variablesOf(run, node));
  if (typeof started === 'string') return started;
  probe.process = started;
  if (isLate) endProcess(run.kernel, started, SIGKILL);
  const { waitStatus } = started;
  return waitStatus === undefined ? undefined : waitStatus === 0 || `${command![0]} ${describeExit(waitStatus)}`;
}

export function runReadinessEvent(run: Run, { node, probe }: ReadinessEvent): void {
  if (node.life.probe !== probe || !node.main) return;
  const answer = node.paused && !probe.askedNs ? 'it is paused' : answerOf(run, node, probe);
  if (answer === undefined) return plan(run, node, ANSWER.lookEveryNs);
  if (answer === true) return becomeReady(run, node);
  node.life.probe = { problem: answer };
  const waitedNs = run.state.world.timeline.nowNs - node.life.startedNs;
  const pauseNs = node.spec.ready!.everyNs ?? USUAL_PAUSE_NS;
  if (waitedNs < PATIENCE.longestNs) plan(run, node, later(pauseNs, waitedNs / PATIENCE.pausesInWait));
}
