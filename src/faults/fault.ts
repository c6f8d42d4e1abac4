import type { Keys } from '../spec/keys.ts';
import type { ChaosDraw } from './aim.ts';
import type { Firing, Stage } from './stage.ts';

/** All that there is to one type of action: how it is written, drawn, fired, healed and told. */
export interface Fault<Settings> {
  /** For the schema that editors read. */
  summary: string;
  keys: Keys<Settings>;
  /** Optional keys without any of which it would do nothing. */
  needsOneOf?: Keys<object>;
  /** The chaos kinds that draw it, by name. */
  chaos?: Record<string, ChaosDraw>;

  /** Returns whether it did anything. `socket` is that of the anchoring call. */
  fire(stage: Stage, action: Settings, firing: Firing, socket?: object): boolean;
  heal?(stage: Stage, action: Settings, firing: Firing): void;
  /** For a fault that only counts once it touches traffic or a file. */
  touched?(stage: Stage, firing: Firing): boolean;
  /** It is no fault in itself, and has nothing to heal. */
  benign?: boolean;
  /** It stands until it heals, rather than being over at once. */
  lasting?: boolean;
  /** Healing starts the nodes that it stopped. */
  restarts?: boolean;

  /** It acts on its anchoring call, so it is placed before one, and told as what became of that. */
  isOfCall?: boolean;
  /** It stands for what one version of the program did, and means nothing for another. */
  isMeasured?: boolean;
  /** Completes a sentence about the run, in the present tense. */
  describe(action: Settings, names: string[], onSocket: boolean): string;
  /** Versions of it for shrinking to try. */
  simpler?(action: Settings): Settings[];
}
