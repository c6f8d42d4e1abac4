// The one place where a verdict is decided. A pass needs evidence for everything that was asked, so whatever records
// none is inconclusive.
import type { Verdict } from '../../types/index.d.ts';
import { BUILT_IN_KEYS } from '../checks/built-in.ts';
import { checkDemand, type Evidence } from '../checks/check.ts';
import type { EventSpec, NodeSpec, Scenario } from '../spec/scenario.ts';
import type { ChecksSpec } from '../world.ts';

export interface Decision {
  verdict: Verdict;
  /** Why it is inconclusive. */
  lacks: string[];
}

export function decide(hasFailed: boolean, demands: string[], evidence: Evidence): Decision {
  if (hasFailed) return { verdict: 'failed', lacks: [] };
  const lacks = demands.flatMap((demand) => {
    const found = evidence[demand] ?? `${demand} was never judged`;
    return found === true ? [] : found;
  });
  return { verdict: lacks.length > 0 ? 'inconclusive' : 'passed', lacks: [...new Set(lacks)] };
}

/** Unless a run meets these, what else it shows counts for nothing. */
export const SOUND_RUN = ['the end of the run', 'the model', 'chaos'];

export const nodeDemand = ({ name }: NodeSpec) => `node ${name}`;
export const eventDemand = ({ id }: EventSpec) => `event ${id}`;

/** Neither chaos nor Weft put it there. */
export const isPlaced = ({ drawn, action }: EventSpec) => drawn === undefined && action.type !== 'reseed';

function checkDemands({ sample, ...checks }: ChecksSpec): string[] {
  // What was not sampled explains what was not judged, so it comes after.
  return Object.entries({ ...checks, sample }).flatMap(([check, spec]) => {
    if (check === 'known' || check in BUILT_IN_KEYS || !spec) return [];
    return Array.isArray(spec) ? spec.map((_, index) => checkDemand(check, index)) : checkDemand(check);
  });
}

function hasFaultyDisk({ disk }: NodeSpec): boolean {
  return !!(disk.fsyncLies || disk.enospcAfterBytes !== undefined || disk.eioRead || disk.eioWrite || disk.eioFsync);
}

/** A new key does not compile until it says here what it asks for, or that it only sets the scene. */
const DEMANDS: Record<keyof Scenario, ((scenario: Scenario) => string[]) | 'a setting'> = {
  nodes: ({ nodes }) => [...nodes.map(nodeDemand), ...(nodes.some(hasFaultyDisk) ? ['filesystem'] : [])],
  network: ({ network }) => (network.partition ? ['partitions'] : []),
  events: ({ events }) => events.filter(isPlaced).map(eventDemand),
  chaos: ({ chaos, events }) => (chaos || events.some(({ drawn }) => drawn) ? ['chaos'] : []),
  checks: ({ checks }) => (checks ? checkDemands(checks) : []),
  name: 'a setting',
  description: 'a setting',
  remarks: 'a setting',
  seed: 'a setting',
  bootSeed: 'a setting',
  threadOrder: 'a setting',
  pace: 'a setting',
  startTimeNs: 'a setting',
  untilNs: 'a setting',
  spinLimitNs: 'a setting',
  inheritEnv: 'a setting',
  hosts: 'a setting',
  volumes: 'a setting',
  writeThrough: 'a setting',
  live: 'a setting',
  publish: 'a setting',
  allow: 'a setting',
};

export function demandsOf(scenario: Scenario): string[] {
  const asked = Object.values(DEMANDS).flatMap((demands) => (demands === 'a setting' ? [] : demands(scenario)));
  return ['the end of the run', 'the model', ...asked];
}
