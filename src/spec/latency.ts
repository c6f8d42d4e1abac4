import { UsageError } from '../base/errors.ts';
import type { Latency } from '../timeline/latency.ts';
import { formatDuration, parseNanoseconds } from './duration.ts';
import { parseChoice } from './values.ts';

export function parseLatency(spec: string): Latency {
  const [, kind, times = ''] = /^([^:]*):(.*)$/s.exec(spec) ?? [];
  if (kind === undefined) {
    throw new UsageError(`"${spec}" is not a latency; write fixed:1ms, uniform:1ms-5ms or exp:2ms`);
  }
  switch (parseChoice(kind, 'distribution', ['fixed', 'uniform', 'exp'])) {
    case 'fixed':
      return { kind: 'fixed', delayNs: parseNanoseconds(times) };
    case 'exp':
      return { kind: 'exp', meanNs: parseNanoseconds(times) };
    case 'uniform':
      return parseRange(times);
  }
}

function parseRange(range: string): Latency {
  const [low, high, ...rest] = range.split('-').map((bound) => bound.trim());
  if (!low || !high || rest.length > 0) throw new UsageError(`"${range}" is not a range; write uniform:1ms-5ms`);
  const lowNs = parseNanoseconds(low);
  const highNs = parseNanoseconds(high);
  const unit = /\p{L}+$/u.exec(high)?.[0];
  if (unit && unit !== 'ns' && lowNs > 0n && /\d$/.test(low)) {
    throw new UsageError(
      `"${low}" in "${range}" would be nanoseconds; write ${low}${unit}-${high} or ${low}ns-${high}`,
    );
  }
  if (lowNs > highNs) throw new UsageError(`the range "${range}" runs backwards; write ${high}-${low}`);
  return { kind: 'uniform', lowNs, highNs };
}

export function formatLatency(latency: Latency): string {
  switch (latency.kind) {
    case 'fixed':
      return `fixed:${formatDuration(latency.delayNs)}`;
    case 'exp':
      return `exp:${formatDuration(latency.meanNs)}`;
    case 'uniform':
      return `uniform:${formatDuration(latency.lowNs)}-${formatDuration(latency.highNs)}`;
  }
}
