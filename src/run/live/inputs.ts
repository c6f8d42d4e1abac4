// Whatever enters the world from outside does so here, as an event with a virtual time, so that it can be replayed.
import { receiveInput } from '../../kernel/descriptors/console.ts';
import { groupMembers } from '../../kernel/process/groups.ts';
import type { EventWatcher } from '../../kernel/scheduling/blocking.ts';
import { SI_KERNEL, SIGINT } from '../../kernel/signals/numbers.ts';
import { sendSignal } from '../../kernel/signals/send.ts';
import { type Client, clientAbort, clientEnd, clientReceive, clientSend, clientState, dial } from '../../net/client.ts';
import { digestBytes, record, RECORD_KINDS } from '../../timeline/digest.ts';
import { scheduleFirst } from '../../timeline/timeline.ts';
import type { Run } from '../run.ts';

/** After every event of the schedule that is due at the same time. */
const FIRST_SEQUENCE = 2 ** 32;

export type Input =
  /** No bytes means the end. */
  | { type: 'stdin'; bytes: Uint8Array }
  | { type: 'signal'; signal: number }
  | { type: 'quit' }
  | { type: 'connect'; visit: number; node: number; port: number }
  | { type: 'data'; visit: number; bytes: Uint8Array }
  | { type: 'end' | 'abort'; visit: number };

export interface TimedInput {
  atNs: bigint;
  input: Input;
}

/** A connection from the host to a published port. */
export interface Visit {
  client: Client;
  unsent: Uint8Array[];
  visitorEnded: boolean;
  finSent: boolean;
}

export type InputEvent = { owner: 'input'; input: Input | { type: 'changed'; visit: number } };

/** What a guest did to a visit. Only a live run has anyone to tell. */
export interface VisitEvent {
  owner: 'visit';
  visit: number;
  received: Uint8Array[];
  state: ReturnType<typeof clientState>;
}

declare module '../../timeline/timeline.ts' {
  interface EventsByOwner {
    input: InputEvent;
    visit: VisitEvent;
  }
}

export function scheduleInput(run: Run, { atNs, input }: TimedInput, sequence: number): void {
  scheduleFirst(run.state.world.timeline, atNs, FIRST_SEQUENCE + sequence, { owner: 'input', input });
}

function pump(run: Run, id: number): void {
  const [{ network }, visit] = [run.state.world, run.state.visits.get(id)];
  if (!visit) return;
  const { client, unsent } = visit;
  while (unsent[0]) {
    unsent[0] = unsent[0].subarray(clientSend(network, client, unsent[0]));
    if (unsent[0].length > 0) break;
    unsent.shift();
  }
  const [received, state] = [clientReceive(network, client), clientState(client)];
  if (visit.visitorEnded && !visit.finSent && unsent.length === 0 && state !== 'connecting') {
    visit.finSent = true;
    clientEnd(network, client);
  }
  if (state === 'failed' || (state === 'ended' && visit.finSent)) run.state.visits.delete(id);
  run.kernel.outside.runEvent({ owner: 'visit', visit: id, received, state });
}

/** As from a terminal, Ctrl-C reaches the whole foreground group. */
function signalNodes({ kernel }: Run, signal: number): void {
  for (const node of kernel.world.nodes) {
    const targets = !node.main ? [] : signal === SIGINT ? groupMembers(node, node.main.groupId) : [node.main];
    for (const target of targets) sendSignal(kernel, target, { signal, code: SI_KERNEL });
  }
}

export function runInputEvent(run: Run, { input }: InputEvent): void {
  const { world, visits } = run.state;
  if (input.type === 'changed') return pump(run, input.visit);
  if ('bytes' in input) digestBytes(world.digest, input.bytes);
  record(world.digest, world.timeline.nowNs, -1, 0, RECORD_KINDS.input);
  if (input.type === 'stdin') return receiveInput(world, input.bytes);
  if (input.type === 'signal') return signalNodes(run, input.signal);
  if (input.type === 'quit') {
    return run.end({ verdict: 'inconclusive', reason: 'the run was interrupted', end: 'interrupted', details: [] });
  }

  if (input.type === 'connect') {
    const client = dial(world.network, input.node, input.port);
    const watcher: EventWatcher = { event: { owner: 'input', input: { type: 'changed', visit: input.visit } } };
    client.waitable.watchers.push(watcher);
    visits.set(input.visit, { client, unsent: [], visitorEnded: false, finSent: false });
  }
  const visit = visits.get(input.visit);
  if (!visit) return;
  if (input.type === 'data') visit.unsent.push(input.bytes);
  if (input.type === 'end') visit.visitorEnded = true;
  if (input.type !== 'abort') return pump(run, input.visit);
  clientAbort(world.network, visit.client);
  visits.delete(input.visit);
}
