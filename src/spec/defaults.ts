import { HOUR, SECOND } from '../timeline/time.ts';
import type { NodeNames } from './node-reference.ts';
import type { DiskModel } from './scenario.ts';

export const DEFAULT_UNTIL_NS = HOUR;
export const DEFAULT_SPIN_LIMIT_NS = 10n * SECOND;
export const DEFAULT_DISK_MODEL: DiskModel = 'posix';

/** The second half of a run is left for the system to recover in. */
export function defaultChaosUntilNs(untilNs: bigint | undefined): bigint {
  return ((untilNs ?? DEFAULT_UNTIL_NS) + 1n) / 2n;
}

export function defaultChaosNodes(nodes: NodeNames): number[] {
  const servers = nodes.flatMap((node, index) => (node.workload || node.isStandIn ? [] : [index]));
  return servers.length > 0 ? servers : [...nodes.keys()];
}

/** For an event that Weft names itself. */
export function unusedId(wanted: string, ids: Set<string>): string {
  return ids.has(wanted) ? unusedId(`${wanted}+`, ids) : wanted;
}
