import { isAbsolute } from 'node:path';
import { ifDefined } from '../../base/defined.ts';
import type { ChecksSpec } from '../../spec/checks.ts';
import { formatDuration } from '../../spec/duration.ts';
import type { ChecksFile } from '../format/checks.ts';
import type { Spelling } from './spelling.ts';

export function writeChecks(checks: ChecksSpec, spell: Spelling): ChecksFile {
  const { sample, liveness, rejoin, final, linearizable } = checks;
  return {
    sample: sample && {
      ...('command' in sample.source ? sample.source : { http: sample.source }),
      nodes: sample.nodes.map(spell.node),
      every: formatDuration(sample.everyNs),
      timeout: formatDuration(sample.timeoutNs),
    },
    safety: checks.safety,
    liveness: liveness && {
      progress: liveness.progress,
      within: formatDuration(liveness.withinNs),
      quorum: liveness.quorum,
      genesis: formatDuration(liveness.genesisNs),
    },
    rejoin: rejoin && { progress: rejoin.progress, within: formatDuration(rejoin.withinNs) },
    logs: checks.logs.map(({ expect, pattern, nodes }) => ({ [expect]: pattern, nodes: nodes.map(spell.node) })),
    final: final && { command: final.command, timeout: formatDuration(final.timeoutNs) },
    module: ifDefined(checks.module, spell.path),
    linearizable: linearizable && {
      history: spell.path(linearizable.history),
      node: spell.node(linearizable.node),
      model: isAbsolute(linearizable.model) ? spell.path(linearizable.model) : linearizable.model,
      budget: linearizable.budgetSteps,
    },
    assertions: checks.assertions,
    known: checks.known.map(({ check, pattern, note }) => ({ check, match: pattern, note })),
  };
}
