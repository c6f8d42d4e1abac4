import type { DescriptionsByKind, World } from '../../world.ts';
import type { Description, Kind, Operations } from './description.ts';

type OperationsByKind = { [K in Kind]: Operations<DescriptionsByKind[K]> };

let byKind: OperationsByKind;

/** The kinds use this file, so importing them here would make a cycle. */
export function registerKinds(operations: OperationsByKind): void {
  byKind = operations;
}

export function operationsOf(description: Description): Operations<Description> {
  return byKind[description.kind];
}

export function explain(description: Description, world: World): string {
  const operations = operationsOf(description);
  return operations.explain?.(description, world) ?? operations.link(description);
}
