import type { Storage } from '../disk/storage.ts';

/** All that the kernel may ask of the host. */
export interface Outside {
  storage: Storage;
  /** Tells the user something on stderr, once for each distinct text. */
  notice(text: string): void;
  /** Names something that a guest used and Weft does not model, which makes the run inconclusive. */
  unsupported(what: string): void;
}
