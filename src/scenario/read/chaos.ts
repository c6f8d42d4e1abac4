import { defaultChaosNodes, defaultChaosUntilNs } from '../defaults.ts';
import { formatDuration, parsePositiveDelay } from '../duration.ts';
import type { ScenarioFile } from '../format/scenario.ts';
import type { ChaosKind, ChaosSpec, NodeSpec } from '../scenario.ts';
import { parseChaosKind } from '../values.ts';
import type { Field } from './field.ts';
import { readNodeList } from './references.ts';

export function readChaos(
  field: Field<NonNullable<ScenarioFile['chaos']>>,
  nodes: NodeSpec[],
  runUntilNs?: bigint,
): ChaosSpec {
  const defaults = { nodes: defaultChaosNodes(nodes), untilNs: defaultChaosUntilNs(runUntilNs) };
  if (Array.isArray(field.value)) return { kinds: readKinds(field.with(field.value)), ...defaults };

  const chaos = field.with(field.value);
  const [targets, until] = [chaos.get('nodes'), chaos.get('until')];
  const untilNs = until?.read(parsePositiveDelay) ?? defaults.untilNs;
  if (runUntilNs !== undefined && untilNs > runUntilNs) {
    until?.fail(`chaos outlasts the run, which ends at ${formatDuration(runUntilNs)}; raise the scenario's "until"`);
  }
  return {
    kinds: readKinds(chaos.get('kinds')),
    nodes: targets ? readNodeList(targets, nodes) : defaults.nodes,
    untilNs,
  };
}

function readKinds(field: Field<string[]>): ChaosKind[] {
  return [...new Set(field.items().flatMap((item) => item.read(parseChaosKind)))];
}
