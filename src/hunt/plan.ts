import type { Verdict } from '../../types/index.d.ts';
import type { Evidence } from '../checks/check.ts';
import type { Profile } from '../faults/profile.ts';
import type { Aftermath } from '../faults/sites/aftermath.ts';
import type { Rehearsal } from '../record/rehearse.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import type { RunSetup } from '../run/setup.ts';
import type { FailedTest } from '../run/test-runners.ts';
import type { Scenario, Schedule } from '../spec/scenario.ts';
import type { HuntSettings } from './options.ts';
import type { Found } from './shrink.ts';

/** One seed in so many has a boot of its own. */
const OWN_BOOTS = { most: 32, fewest: 256, shareOfWork: 1 / 4 };
/** A boot with fewer calls on files and sockets costs too little to be worth sharing what it drew. */
const CHEAP_BOOT_CALLS = 250;

/** All that decides what a seed does. It is plain data, so that other processes can be given it. */
export interface HuntPlan extends HuntSettings {
  scenario: Scenario;
  setup: Omit<RunSetup, 'notice'>;
  firstSeed: bigint;
  /** When seeds start, so that a hunt which runs past midnight keeps its date. */
  midnightMs: number;
  /** What came from outside, for a replay. */
  inputs?: TimedInput[];
  /** Where a run that fails is kept until a cold run has borne it out. */
  keptIn?: string;
}

export interface Trial {
  seed: bigint;
  /** Without one, the seed draws its faults blind. */
  schedule?: Schedule;
  /** The kinds of chaos that it then leaves out. */
  shunned?: string[];
  /** Whether to report what followed each fault. */
  isWatched?: boolean;
}

export interface SeedReport {
  seed: bigint;
  /** `other` is a failure without the symptom that was asked for. */
  verdict: Verdict | 'other';
  reason: string;
  details: string[];
  signature?: string;
  place?: string;
  tests?: FailedTest[];
  evidence: Evidence;
  /** It was given up before its end. */
  isStuck: boolean;
  wallMs: number;
  digest: string;
  /** The seed of its boot, if it shares that with other seeds. */
  sharedBoot?: string;
  isFork?: boolean;
  /** The kind of each fault that fired. */
  fired: string[];
  sometimes: Record<string, boolean>;
  /** The known failures that happened, as `check: pattern`. */
  open: string[];
  /** The keys of the sites at which a fault fired. */
  faultedSites: string[];
  aftermaths?: Aftermath[];
  /** From the first seed of a hunt. */
  rehearsal?: Rehearsal;
  /** For a failure, and with aftermaths. */
  schedule?: Schedule;
  /** For a failure. */
  result?: Found['result'];
  /** Where the run itself is kept, if it is. */
  folder?: string;
  /** The ids of the faults that fired. */
  firedIds?: string[];
  visitedBytes?: number;
  /** How many crash points there are. */
  crashPoints?: number;
}

/** Equal for failures that are counted together. */
export function causeOf({ signature, reason, place = '' }: SeedReport): string {
  return `${signature ?? reason} ${place}`;
}

/** For a seed of which nothing has been heard. */
export function stuckReport(seed: bigint, where: string): SeedReport {
  const nothing = {
    details: [],
    evidence: {},
    wallMs: 0,
    digest: '',
    fired: [],
    faultedSites: [],
    sometimes: {},
    open: [],
  };
  return { seed, verdict: 'inconclusive', reason: `seed ${seed} seems stuck ${where}`, isStuck: true, ...nothing };
}

/** Such a seed starts cold, so that faults reach the boot and its random values differ. Dearer boots are rarer. */
export function bootsAlone(seed: bigint, { bootCallCount, laterCallCount }: Profile): boolean {
  if (bootCallCount < CHEAP_BOOT_CALLS) return true;
  const period = 2 ** Math.ceil(Math.log2(bootCallCount / (laterCallCount + 1) / OWN_BOOTS.shareOfWork));
  return seed % BigInt(Math.max(OWN_BOOTS.most, Math.min(OWN_BOOTS.fewest, period))) === 0n;
}

/** A few start from the boot, so that faults reach the first requests. The rest skip those, at far less cost. */
export function startsWarm(seed: bigint): boolean {
  return seed % 32n > 3n;
}
