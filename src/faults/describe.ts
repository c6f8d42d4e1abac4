import { pathFrom } from '../base/paths.ts';
import { roughDuration } from '../spec/duration.ts';
import type { Anchor, EventSpec, Scenario } from '../spec/scenario.ts';
import { faultOf } from './kinds/index.ts';
import { NETWORK_CALLS } from './profile.ts';

const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

function describeAnchor({ node, call, nth, when, path, port }: Anchor, { nodes }: Scenario): string {
  const ordinal = `${nth}${SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(nth)] ?? 'th'}`;
  const { name, cwd } = nodes[node]!;
  const where = (path ? ` in ${pathFrom(cwd, path)}` : '') + (port === undefined ? '' : ` on port ${port}`);
  return `Just ${when} ${name}'s ${ordinal} ${call === 'clock' ? 'clock read' : call}${where}`;
}

/** One plain sentence. */
export function describeEvent({ trigger, action, forNs }: EventSpec, scenario: Scenario): string {
  const when = 'atNs' in trigger ? `At ${roughDuration(trigger.atNs)}` : describeAnchor(trigger.on, scenario);
  const onSocket = 'on' in trigger && (NETWORK_CALLS.includes(trigger.on.call) || trigger.on.port !== undefined);
  const names = scenario.nodes.map((node) => node.name);
  const what = faultOf(action).describe(action, names, onSocket);
  if (forNs === undefined) return `${when}, ${what}.`;
  const duration = roughDuration(forNs);
  return `${when}, ${what}${faultOf(action).restarts ? `, to start again ${duration} later` : ` for ${duration}`}.`;
}

export function isFault({ action }: EventSpec): boolean {
  return !faultOf(action).benign;
}
