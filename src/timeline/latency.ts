import type { Fate } from './fate.ts';
import { later } from './time.ts';

export type Latency =
  | { kind: 'fixed'; delayNs: bigint }
  | { kind: 'uniform'; lowNs: bigint; highNs: bigint }
  | { kind: 'exp'; meanNs: bigint };

const EXPONENTIAL_CAP = 20;

/** Never zero, so that an effect always comes after its cause. */
export function drawLatency(latency: Latency, draw: Fate): bigint {
  switch (latency.kind) {
    case 'fixed':
      return shortestLatency(latency);
    case 'uniform':
      return later(1n, latency.lowNs + BigInt(Math.floor(Number(latency.highNs - latency.lowNs) * draw())));
    case 'exp':
      return BigInt(Math.ceil(Number(latency.meanNs) * Math.min(-Math.log(1 - draw()), EXPONENTIAL_CAP)) || 1);
  }
}

export function shortestLatency(latency: Latency): bigint {
  if (latency.kind === 'exp') return 1n;
  return later(1n, latency.kind === 'fixed' ? latency.delayNs : latency.lowNs);
}
