// Puts one kind of fault on one call.
import { type Aim, type DrawnFault, NS_PER_SECOND } from '../../faults/aim.ts';
import { type Chaotic, toEvent } from '../../faults/chaos.ts';
import { drawOf } from '../../faults/chaos-kinds.ts';
import type { CallFilter } from '../../faults/families.ts';
import { DISK_CHANGES } from '../../faults/sites/sites.ts';
import { LOCAL_SOCKET } from '../../faults/sites/sockets.ts';
import type { Anchor, EventSpec } from '../../spec/scenario.ts';
import { fate } from '../../timeline/fate.ts';

export interface Target {
  on: Anchor;
  /** When the call is expected. */
  atNs: number;
}

export const changesState = ({ call, role }: CallFilter) =>
  DISK_CHANGES.includes(call) || (call === 'send' && role !== 'server');

export const worthOf = (kind: string) => drawOf(kind).worth ?? 1;

/** The kinds that a search aims, the most fruitful first. */
export function aimedKinds({ chaos }: Chaotic): string[] {
  return chaos.kinds.filter((kind) => worthOf(kind) > 0).sort((a, b) => worthOf(b) - worthOf(a));
}

/** The sides of such a call on which this kind could do anything. */
export function sidesFor(kind: string, { chaos }: Chaotic, node: number, filter: CallFilter): Anchor['when'][] {
  const { call, role, request } = filter;
  const { needs, isHealthy } = drawOf(kind);
  if (call === 'clock' || (needs && !needs.includes(call)) || drawOf(kind).fits?.(node, filter) === false) return [];
  if (isHealthy) return ['before'];
  if (needs?.includes('send')) {
    if (request === LOCAL_SOCKET || (role === undefined && request !== undefined && drawOf(kind).size === 'none')) {
      return [];
    }
    return call === 'connect' || call === 'accept' ? ['after'] : ['after', 'before'];
  }
  if (!chaos.nodes.includes(node)) return [];
  // A window on the disk is for the call itself. A node that stops before a call that only looks stops after the last.
  return needs ? ['before'] : [...DISK_CHANGES, 'send'].includes(call) ? ['after', 'before'] : ['after'];
}

/** The kind draws all but the place. `count` is how many faults share the run. */
export function faultAt(
  aim: Aim & { scenario: Chaotic },
  kind: string,
  id: string,
  seed: bigint,
  { on, atNs }: Target,
  count = 1,
): EventSpec {
  const site = { node: on.node, filter: on, timesNs: [atNs] };
  const narrowed = { ...aim, draw: fate(seed, `guide:${id}`), nodes: [on.node], focus: on.node, count, startNs: atNs };
  const sites = drawOf(kind).needs?.includes('send') ? aim.profile.sites : [site];
  const drawn: DrawnFault = drawOf(kind).draw!({
    ...narrowed,
    endNs: Math.max(aim.endNs, atNs + 1),
    profile: { ...aim.profile, sites },
  });
  // Faults that share a run must not sit on each other.
  const forNs =
    drawn.forNs !== undefined && count > 1 && drawn.action.type !== 'stop'
      ? Math.min(drawn.forNs, Math.max(NS_PER_SECOND, (aim.endNs - aim.startNs) / count))
      : drawn.forNs;
  return toEvent(aim.scenario, kind, id, { ...drawn, forNs, spot: { trigger: { on }, atNs } });
}
