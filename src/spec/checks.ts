// A scenario's `checks` after loading. Pointers are JSON Pointers into a sample; patterns are regular expressions.

export interface ChecksSpec {
  sample?: SampleSpec;
  safety: SafetySpec[];
  liveness?: LivenessSpec;
  rejoin?: RejoinSpec;
  logs: LogSpec[];
  final?: FinalSpec;
  /** The path of the user's checker module. */
  module?: string;
  linearizable?: LinearizableSpec;
  /** Judge the assertions that guests write in the format of the Antithesis SDKs. */
  assertions: boolean;
  known: KnownFailure[];
}

export interface SampleSpec {
  nodes: number[];
  everyNs: bigint;
  timeoutNs: bigint;
  /** In a command, `{node}` stands for the sampled node's name. */
  source: { port: number; path: string } | { command: string[] };
}

export interface SafetySpec {
  /** A list or an object in the sample, each item of which holds a key and a value. */
  each?: string;
  /** Without it, the key is the item's name or position in `each`. */
  key?: string[];
  value: string;
}

export type Quorum = 'majority' | '2f+1' | number;

export interface LivenessSpec {
  /** Compared as a tuple, first pointer first. */
  progress: string[];
  withinNs: bigint;
  quorum: Quorum;
  /** The virtual time before which no progress is expected. */
  genesisNs: bigint;
}

export interface RejoinSpec {
  progress: string[];
  withinNs: bigint;
}

export interface LogSpec {
  expect: 'never' | 'eventually';
  pattern: string;
  nodes: number[];
}

export interface FinalSpec {
  command: string[];
  timeoutNs: bigint;
}

export interface LinearizableSpec {
  history: string;
  /** The node on whose disk the history is. */
  node: number;
  /** `register`, `kv`, or the absolute path of a module that exports `init` and `step`. */
  model: string;
  budgetSteps?: number;
}

export const CHECK_NAMES = [
  'safety',
  'liveness',
  'rejoin',
  'logs',
  'final',
  'module',
  'linearizable',
  'assertions',
] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

export interface KnownFailure {
  check: CheckName;
  pattern: string;
  note?: string;
}

export function observerCommands(checks: ChecksSpec | undefined): string[][] {
  const source = checks?.sample?.source;
  return [source && 'command' in source ? source.command : undefined, checks?.final?.command].filter(
    (command) => command !== undefined,
  );
}
