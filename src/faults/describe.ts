import { relative } from 'node:path';
import { roughDuration } from '../scenario/duration.ts';
import type { Anchor, EventSpec, Scenario } from '../scenario/scenario.ts';
import { effectOf } from './fire.ts';
import { NETWORK_CALLS } from './profile.ts';

const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

function describeAnchor({ node, call, nth, when, path, port }: Anchor, { nodes }: Scenario): string {
  const ordinal = `${nth}${SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(nth)] ?? 'th'}`;
  const { name, cwd } = nodes[node]!;
  const shownPath = path?.startsWith(cwd) ? `./${relative(cwd, path)}` : path;
  const where = (shownPath ? ` in ${shownPath}` : '') + (port === undefined ? '' : ` on port ${port}`);
  return `Just ${when} ${name}'s ${ordinal} ${call === 'clock' ? 'clock read' : call}${where}`;
}

/** One plain sentence. */
export function describeEvent({ trigger, action, forNs }: EventSpec, scenario: Scenario): string {
  const when = 'atNs' in trigger ? `At ${roughDuration(trigger.atNs)}` : describeAnchor(trigger.on, scenario);
  const onSocket = 'on' in trigger && (NETWORK_CALLS.includes(trigger.on.call) || trigger.on.port !== undefined);
  const names = scenario.nodes.map((node) => node.name);
  const what = effectOf(action).describe(action, names, onSocket);
  if (forNs === undefined) return `${when}, ${what}.`;
  const restarts = action.type === 'crash' || action.type === 'stop';
  return `${when}, ${what}${restarts ? `, to start again ${roughDuration(forNs)} later` : ` for ${roughDuration(forNs)}`}.`;
}

export function isFault({ action }: EventSpec): boolean {
  return !effectOf(action).benign;
}
