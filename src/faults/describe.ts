import { ifDefined } from '../base/defined.ts';
import { pathFrom } from '../base/paths.ts';
import { roughDuration } from '../spec/duration.ts';
import type { Anchor, CallFamily, EventSpec, Scenario } from '../spec/scenario.ts';
import { faultOf } from './kinds/index.ts';
import { NO_REQUEST } from './sites/requests.ts';
import { NETWORK_CALLS } from './sites/sites.ts';
import { LOCAL_SOCKET } from './sites/sockets.ts';

const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

const ordinal = (nth: number) =>
  `${nth}${SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(nth)] ?? 'th'}`;

const FILE_WORDS: Partial<Record<CallFamily, string>> = { write: 'to', read: 'from', metadata: 'on' };
const CALL_WORDS: Partial<Record<CallFamily, string>> = { clock: 'clock read', metadata: 'metadata call' };

const isExchange = ({ request }: Anchor) => request !== undefined && request !== NO_REQUEST && request !== LOCAL_SOCKET;

function describeExchange({ call, role, request = '' }: Anchor, name: string, peer: string | undefined): string {
  const what = request.startsWith('(') ? request.slice(1, -1) : `\`${request}\``;
  const [to, from] = ['to', 'from'].map((word) => (peer === undefined ? '' : ` ${word} ${peer}`));
  if (call === 'close') return `${name} closed its connection${to} after ${what}`;
  if (call === 'send') return role === 'server' ? `${name} answered ${what}${from}` : `${name} sent ${what}${to}`;
  return `${name} read ${role === 'client' ? 'the reply to ' : ''}${what}${from}`;
}

/** Such as "app's 2nd write to state.json", or "worker sent `UPDATE "orders"` to db". */
export function describeCall(anchor: Anchor, { nodes }: Scenario): string {
  const { node, call, nth, path, port, file, peer, request } = anchor;
  const { name, cwd } = nodes[node]!;
  const peerName = ifDefined(peer, (index) => nodes[index]!.name);
  if (isExchange(anchor)) {
    return describeExchange(anchor, name, peerName) + (nth > 1 ? ` for the ${ordinal(nth)} time` : '');
  }
  if (call === 'job') return `${name}'s ${ordinal(nth)} job on a pool thread`;
  const where = [
    file !== undefined && `${FILE_WORDS[call] ?? 'of'} ${file}`,
    path !== undefined && `in ${pathFrom(cwd, path)}`,
    peerName !== undefined && `with ${peerName}`,
    port !== undefined && `on port ${port}`,
    request,
  ];
  return [`${name}'s ${ordinal(nth)} ${CALL_WORDS[call] ?? call}`, ...where].filter(Boolean).join(' ');
}

export function describeSite(site: Omit<Anchor, 'nth' | 'when'>, scenario: Scenario): string {
  return describeCall({ ...site, nth: 1, when: 'before' }, scenario).replace("'s 1st ", "'s ");
}

/** One plain sentence. */
export function describeEvent({ trigger, action, forNs }: EventSpec, scenario: Scenario): string {
  const when =
    'atNs' in trigger
      ? `At ${roughDuration(trigger.atNs)}`
      : `Just ${trigger.on.when} ${describeCall(trigger.on, scenario)}`;
  const onSocket =
    'on' in trigger && (NETWORK_CALLS.includes(trigger.on.call) || (trigger.on.port ?? trigger.on.role) !== undefined);
  const names = scenario.nodes.map((node) => node.name);
  const what = faultOf(action).describe(action, names, onSocket);
  if (faultOf(action).isOfCall && 'on' in trigger) {
    const call = describeCall(trigger.on, scenario);
    return isExchange(trigger.on) ? `When ${call}, that ${what}.` : `${call} ${what}.`;
  }
  if (forNs === undefined) return `${when}, ${what}.`;
  const duration = roughDuration(forNs);
  return `${when}, ${what}${faultOf(action).restarts ? `, to start again ${duration} later` : ` for ${duration}`}.`;
}

export function isFault({ action }: EventSpec): boolean {
  return !faultOf(action).benign;
}

/** The nodes that a fault is about, unless that is all of them. */
export function nodesOf({ action }: EventSpec): number[] | undefined {
  if ('nodes' in action) return action.nodes;
  if ('node' in action && action.node !== undefined) return [action.node];
  return 'links' in action && action.links ? [...new Set(action.links.pairs.flat())] : undefined;
}
