import type { Model } from '../../../types/checks.js';
import { rejectOthers } from '../history/checker.ts';

/** The state is whether it is held. Operations with a `key` address one lock for each key. */
export const mutex: Model<boolean> = {
  init: () => false,
  step: (isHeld, { f }) => (isHeld === (f === 'release') ? !isHeld : undefined),
  partition: ({ key }) => key,
  reject: ({ f }) => rejectOthers('a mutex', ['acquire', 'release'], f),
  fingerprint: String,
  describe: (isHeld) => (isHeld ? 'held' : 'free'),
};
