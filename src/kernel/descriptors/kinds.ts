import { fileOperations } from '../files/index.ts';
import { deviceOperations } from '../machine/index.ts';
import { epollOperations } from '../readiness/epoll.ts';
import { signalfdOperations } from '../signals/signalfd.ts';
import { socketOperations } from '../sockets/index.ts';
import { timerfdOperations } from '../timers/timerfd.ts';
import type { World } from '../world.ts';
import { streamOperations, terminalOperations } from './console.ts';
import type { Description, DescriptionsByKind, Kind, Operations } from './description.ts';
import { eventfdOperations } from './eventfd.ts';
import { pipeOperations } from './pipe.ts';

type OperationsByKind = { [K in Kind]: Operations<DescriptionsByKind[K]> };

// Built on first use, because the kinds import this file's users.
let byKind: OperationsByKind | undefined;

export function operationsOf(description: Description): Operations<Description> {
  byKind ??= {
    ...fileOperations,
    ...socketOperations,
    ...deviceOperations,
    pipe: pipeOperations,
    eventfd: eventfdOperations,
    stream: streamOperations,
    terminal: terminalOperations,
    epoll: epollOperations,
    signalfd: signalfdOperations,
    timerfd: timerfdOperations,
  };
  return byKind[description.kind] as Operations<Description>;
}

export function explain(description: Description, world: World): string {
  const operations = operationsOf(description);
  return operations.explain?.(description, world) ?? operations.link(description);
}
