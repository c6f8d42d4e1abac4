// The files of a run folder. What is written here must stay readable by every later release.
import { MARK_NAME } from '../../host/folder-mark.ts';
import type { Terminal } from '../../kernel/descriptors/console.ts';
import type { Outcome, Verdict } from '../outcome.ts';

export const FORMAT_VERSION = 1;

export const FILES = {
  manifest: 'run.json',
  schedule: 'schedule.json',
  result: 'result.json',
  inputs: 'inputs.jsonl',
  samples: 'samples.jsonl',
  trace: 'trace.bin',
  detail: 'detail',
  report: 'report.html',
  packets: 'packets.pcapng',
  logs: 'logs',
  disks: 'disks',
  ignore: MARK_NAME,
};

export const HUNT_FILES = { summary: 'hunt.json', failure: 'failure' };

export interface Fingerprint {
  weft: string;
  cpu: string;
  /** The hash of each file that guests loaded, by the path that they saw. */
  files: Record<string, string>;
}

export interface Manifest {
  format: number;
  attached: boolean;
  terminal?: Terminal;
  /** The project's folder as guests saw it, and where it was from the run folder. */
  root: string;
  root_from_folder: string;
  /** The fixed variables, or for inherited ones a salted hash of each value. */
  environment: Record<string, string>;
  environment_salt?: string;
  /** Absent until the run has ended. */
  fingerprint?: Fingerprint;
}

export interface ResultFile {
  verdict: Verdict;
  reason: string;
  digest: string;
  faults_fired: number;
  seed: string;
  virtual_time_ns: string;
  /** `incomplete` until the run has ended. */
  end: Outcome['end'] | 'incomplete';
  signature?: string;
  details: string[];
  operations?: Outcome['operations'];
  sometimes?: Outcome['sometimes'];
  open?: Outcome['open'];
  firings: { id: string; at_ns: string; healed_ns?: string; fired: boolean }[];
  exactly_replayable: boolean;
  crossings: number;
  broker_peak_rss_bytes: number;
}

/** One line of samples.jsonl. It has either a `sample` or an `error`. */
export interface SampleLine {
  at_ns: string;
  node: string;
  sample?: unknown;
  error?: string;
}
