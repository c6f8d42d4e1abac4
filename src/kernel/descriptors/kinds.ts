import { fileOperations } from '../files/index.ts';
import { deviceOperations } from '../machine/index.ts';
import { socketOperations } from '../sockets/index.ts';
import type { World } from '../world.ts';
import type { Description, DescriptionsByKind, Kind, Operations } from './description.ts';

type OperationsByKind = { [K in Kind]: Operations<DescriptionsByKind[K]> };

// Built on first use, because the kinds import this file's users.
let byKind: OperationsByKind | undefined;

export function operationsOf(description: Description): Operations<Description> {
  byKind ??= { ...fileOperations, ...socketOperations, ...deviceOperations };
  return byKind[description.kind] as Operations<Description>;
}

export function explain(description: Description, world: World): string {
  const operations = operationsOf(description);
  return operations.explain?.(description, world) ?? operations.link(description);
}
