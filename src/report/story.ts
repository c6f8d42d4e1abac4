// All that the page shows. It goes into the page as JSON, and every string in it is shown as plain text.
import type { ShownOperation } from '../base/shown-operation.ts';

export type EntryKind = 'fault' | 'life' | 'disk' | 'log' | 'sample' | 'message' | 'dropped';

export interface Entry {
  kind: EntryKind;
  atNs: number;
  /** Absent for a fault of the whole network. */
  lane?: number;
  /** Where a message goes. */
  toLane?: number;
  /** When a message arrives, or a fault heals. */
  endNs?: number;
  text: string;
  /** For `life`: whether the node runs from here on. */
  up?: boolean;
  /** For `fault`: the lanes that it covers. */
  lanes?: number[];
}

export interface Story {
  name: string;
  verdict: string;
  reason: string;
  details: string[];
  /** What the last power cut did, and what `weft explain` found. */
  diagnosis: string[];
  /** What each node runs. */
  commands: string[];
  /** Faults that stand from the start, such as a lying disk. */
  conditions: string[];
  facts: string;
  replayCommand: string;
  operations: ShownOperation[];
  lanes: string[];
  endNs: number;
  /** The span in which no message, log line or sample is left out. */
  detail: { fromNs: number; toNs: number };
  omissions: string[];
  /** In order of time. */
  entries: Entry[];
}
