// Where a stand-in's node finds its program and its keys.
export const STAND_IN_PATH = '/etc/weft-stand-in.cjs';
export const STAND_IN_KEYS_PATH = '/etc/weft-stand-in.json';

/** In PEM. They are the same in every build, and nothing outside a simulation trusts them. */
export interface StandInKeys {
  authority: string;
  authorityKey: string;
  serverKey: string;
}
