import type { ImageConfig } from '../../host/images/cache.ts';
import type { WrittenNode } from './written.ts';

const USUAL_NS = { interval: 30e9, startInterval: 5e9 };
const UNIT_NS: Record<string, number> = { h: 3600e9, m: 60e9, s: 1e9, ms: 1e6, us: 1e3, µs: 1e3, ns: 1 };

/** Such as `1m30s`. */
export function goDurationNs(text = ''): number {
  return [...text.matchAll(/([\d.]+)(\D+)/g)].reduce(
    (sum, [, count, unit]) => sum + Math.round(Number(count) * (UNIT_NS[unit!] ?? 0)),
    0,
  );
}

/** It keeps Docker's intervals: asked sooner, a database's set-up server would pass for the real one. */
export function readinessFor(check: ImageConfig['Healthcheck']): WrittenNode['ready'] {
  const { Test: [kind, ...words] = [], Interval, StartPeriod, StartInterval } = check ?? {};
  if (kind === undefined || kind === 'NONE') return undefined;
  const everyNs = StartPeriod ? StartInterval || USUAL_NS.startInterval : Interval || USUAL_NS.interval;
  return { command: kind === 'CMD-SHELL' ? ['/bin/sh', '-c', ...words] : words, every: `${everyNs}ns` };
}
