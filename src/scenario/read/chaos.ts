import { parseChaosKind } from '../../faults/chaos.ts';
import { defaultChaosNodes, defaultChaosUntilNs } from '../../spec/defaults.ts';
import { formatDuration, parsePositiveDelay } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import type { ChaosSpec, NodeSpec } from '../../spec/scenario.ts';
import { readNodeList } from '../../spec/targets.ts';
import type { ScenarioFile } from '../format/scenario.ts';

export function readChaos(
  field: Field<NonNullable<ScenarioFile['chaos']>>,
  nodes: NodeSpec[],
  runUntilNs?: bigint,
): ChaosSpec {
  const defaults = { nodes: defaultChaosNodes(nodes), untilNs: defaultChaosUntilNs(runUntilNs) };
  if (Array.isArray(field.value)) return { kinds: readKinds(field.with(field.value)), ...defaults };

  const chaos = field.with(field.value);
  const targets = chaos.get('nodes');
  const until = chaos.get('until');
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

function readKinds(field: Field<string[]>): string[] {
  return [...new Set(field.items().flatMap((item) => item.read(parseChaosKind)))];
}
