// The kinds of chaos by name, their presets, and the bounds on their sizes.
import { UsageError } from '../base/errors.ts';
import { formatDuration, parsePositiveDelay } from '../spec/duration.ts';
import type { EventSpec } from '../spec/scenario.ts';
import { parseChoice, parseProbability } from '../spec/values.ts';
import { earlier } from '../timeline/time.ts';
import type { ChaosDraw } from './aim.ts';
import { FAULTS } from './kinds/index.ts';

const DRAWS = new Map(Object.values(FAULTS).flatMap(({ chaos = {} }) => Object.entries(chaos)));
export const CHAOS_KINDS = [...DRAWS.keys()];
export const drawOf = (kind: string): ChaosDraw => DRAWS.get(kind)!;

/** Whether its kind sets the scene for a run, and so belongs to no site. */
export const isOpening = ({ drawn }: EventSpec) => drawn !== undefined && drawOf(drawn).open !== undefined;

const PRESETS: Record<string, string[]> = {
  all: CHAOS_KINDS.filter((kind) => !drawOf(kind).onlyByName),
  flaky: CHAOS_KINDS.filter((kind) => drawOf(kind).isHealthy),
};

export function parseChaosKind(written: string): string[] {
  const kind = parseChoice(written, 'chaos kind', [...CHAOS_KINDS, ...Object.keys(PRESETS)]);
  return PRESETS[kind] ?? [kind];
}

const DURATION = {
  unit: 'time',
  limit: (event: EventSpec, most: number) =>
    event.forNs === undefined ? event : { ...event, forNs: earlier(event.forNs, BigInt(most)) },
} as const;

function sizeOf(kind: string) {
  const { size = DURATION } = drawOf(kind);
  if (size === 'none') throw new UsageError(`a ${kind} has no size to bound`);
  return size;
}

export function parseSizedKind(written: string): string {
  const kind = parseChoice(written, 'chaos kind', CHAOS_KINDS);
  sizeOf(kind);
  return kind;
}

export function parseBound(kind: string, written: string): number {
  const { unit } = sizeOf(parseSizedKind(kind));
  if (unit === 'probability') return parseProbability(written);
  if (unit === 'time') {
    if (/^\s*[\d.]+\s*$/.test(written)) throw new UsageError(`"${written}" needs a unit, as in ${written.trim()}ms`);
    return Number(parsePositiveDelay(written));
  }
  const factor = Number(written.replace(/x\s*$/, ''));
  if (factor >= 1 && factor <= 100) return factor;
  throw new UsageError(`"${written}" is not a factor; write how many times slower than this machine, from 1 to 100`);
}

export function formatBound(kind: string, most: number): string | number {
  return sizeOf(kind).unit === 'time' ? formatDuration(BigInt(most)) : most;
}

export function withinBounds(event: EventSpec, atMost: Record<string, number> = {}): EventSpec {
  const { drawn = '' } = event;
  return atMost[drawn] === undefined ? event : sizeOf(drawn).limit(event, atMost[drawn]);
}
