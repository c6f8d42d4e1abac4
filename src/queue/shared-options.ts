/** The options that shape faults and time. None of them can name a program, a variable or a file. */
export const SHARED_OPTIONS = [
  'bootSeed',
  'net',
  'disk',
  'skew',
  'chaos',
  'until',
  'startTime',
  'spinLimit',
  'match',
] as const;

export type SharedOptions = Partial<Record<(typeof SHARED_OPTIONS)[number], string>>;

export function sharedOptions(options: SharedOptions): SharedOptions {
  return Object.fromEntries(SHARED_OPTIONS.map((name) => [name, options[name]]));
}
