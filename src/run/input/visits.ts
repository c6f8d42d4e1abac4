// The simulated half of each connection that has its other end on the host.
import type { EventWaiter } from '../../kernel/scheduling/blocking.ts';
import { type Client, clientAbort, clientEnd, clientReceive, clientSend, clientState, dial } from '../../net/client.ts';
import type { Network } from '../../net/network.ts';
import { closeTcp } from '../../net/tcp/close.ts';
import { accept } from '../../net/tcp/listener.ts';
import type { Waitable } from '../../timeline/timeline.ts';
import type { Run } from '../run.ts';

/** Visits from outside count up from 1, and those that guests pay to real services down from -1. */
export interface Visit {
  client: Client;
  unsent: Uint8Array[];
  hostEnded: boolean;
  finSent: boolean;
  /** The host's end is not reading, so the guest must wait too. */
  held: boolean;
}

export type VisitInput =
  | { type: 'connect'; visit: number; node: number; port: number }
  | { type: 'data'; visit: number; bytes: Uint8Array }
  | { type: 'end' | 'abort' | 'hold' | 'release'; visit: number };

/** Only a live run has anyone to tell of `dialled` and `news`. */
export type VisitEvent = { owner: 'visit' } & (
  | { step: 'changed'; visit: number }
  | { step: 'queued'; service: number }
  | { step: 'dialled'; visit: number; service: number }
  | VisitNews
);

/** What a guest did to a visit. */
export interface VisitNews {
  step: 'news';
  visit: number;
  received: Uint8Array[];
  state: ReturnType<typeof clientState>;
  isOver: boolean;
}

function watch(waitable: Waitable, event: VisitEvent): void {
  waitable.waiters.push({ event } satisfies EventWaiter);
}

export function expectServiceCalls({ services }: Network): void {
  for (const [service, { listener }] of services.entries()) {
    watch(listener.socket.waitable, { owner: 'visit', step: 'queued', service });
  }
}

function begin(run: Run, visit: number, client: Client): void {
  watch(client.waitable, { owner: 'visit', step: 'changed', visit });
  run.state.visits.set(visit, { client, unsent: [], hostEnded: false, finSent: false, held: false });
}

function finish({ state }: Run, id: number, { client }: Visit): void {
  state.visits.delete(id);
  if (id < 0) closeTcp(state.world.network, client.end.socket, false);
}

function tell(run: Run, event: VisitEvent): void {
  for (const extension of run.extensions) extension.runEvent?.(event);
}

function pump(run: Run, id: number): void {
  const { network } = run.state.world;
  const visit = run.state.visits.get(id);
  if (!visit) return;
  const { client, unsent, held } = visit;
  while (unsent[0]) {
    const sentBytes = clientSend(network, client, unsent[0]);
    run.state.visitedBytes += sentBytes;
    unsent[0] = unsent[0].subarray(sentBytes);
    if (unsent[0].length > 0) break;
    unsent.shift();
  }
  const [received, state] = held ? [[], 'open' as const] : [clientReceive(network, client), clientState(client)];
  if (visit.hostEnded && !visit.finSent && unsent.length === 0 && state !== 'connecting') {
    visit.finSent = true;
    clientEnd(network, client);
  }
  const isOver = !held && (client.end.state === 'closed' || (state === 'ended' && visit.finSent));
  if (isOver) finish(run, id, visit);
  tell(run, { owner: 'visit', step: 'news', visit: id, received, state, isOver });
}

function answerForService(run: Run, service: number): void {
  const { listener } = run.state.world.network.services[service]!;
  for (let socket; (socket = accept(listener));) {
    const visit = -++run.state.serviceVisits;
    begin(run, visit, { end: socket.end!, waitable: socket.waitable });
    tell(run, { owner: 'visit', step: 'dialled', visit, service });
    pump(run, visit);
  }
}

export function runVisitEvent(run: Run, event: VisitEvent): void {
  if (event.step === 'changed') pump(run, event.visit);
  else if (event.step === 'queued') answerForService(run, event.service);
}

export function runVisitInput(run: Run, input: VisitInput): void {
  const { world, visits } = run.state;
  if (input.type === 'connect') begin(run, input.visit, dial(world.network, input.node, input.port));
  const visit = visits.get(input.visit);
  if (!visit) return;
  if (input.type === 'data') visit.unsent.push(input.bytes);
  if (input.type === 'end') visit.hostEnded = true;
  if (input.type === 'hold' || input.type === 'release') visit.held = input.type === 'hold';
  if (input.type !== 'abort') return pump(run, input.visit);
  clientAbort(world.network, visit.client);
  finish(run, input.visit, visit);
}
