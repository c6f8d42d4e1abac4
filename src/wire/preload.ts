// What the broker and `guest/seeded-random.ts` agree on.
export const PRELOAD_PATH = '/etc/weft-random.cjs';
export const PRELOAD_OPTION = `--require=${PRELOAD_PATH}`;
export const SEED_PATH = '/etc/weft-seed';
/** Random bytes, of which the guest changes only the state. The rest shows that the memory is still the cell. */
export const SEED_CELL = { sizeBytes: 128, stateOffset: 112 };
