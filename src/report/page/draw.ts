import type { Entry, EntryKind } from '../story.ts';
import { seconds } from './dom.ts';
import { AXIS_PX, type Layout, OVERVIEW_PX } from './layout.ts';
import type { Pen } from './pen.ts';

const TICK_PX = 110;
const LANES_TOP_PX = OVERVIEW_PX + AXIS_PX;
/** Marks sit above or below their lane's line, so that they do not hide each other. */
const OFFSETS_PX: Partial<Record<EntryKind, number>> = { log: 10, sample: -10, disk: -10 };

export function markY(layout: Layout, { lane, kind }: Entry): number {
  return layout.y(lane) + (OFFSETS_PX[kind] ?? 0);
}

function drawAxis(pen: Pen, layout: Layout): void {
  const { fromNs, toNs, spanNs } = layout.view;
  const leastNs = (spanNs * TICK_PX) / layout.plotPx;
  const decade = 10 ** Math.floor(Math.log10(leastNs));
  const stepNs = decade * [1, 2, 5, 10].find((factor) => factor * decade >= leastNs)!;
  const decimals = Math.max(0, 9 - Math.floor(Math.log10(stepNs)));
  for (let tick = Math.ceil(fromNs / stepNs); tick * stepNs <= toNs; tick++) {
    const x = layout.x(tick * stepNs);
    pen.use('line', 0.6).line(x, OVERVIEW_PX, x, layout.heightPx);
    pen.use('quiet').text(seconds(tick * stepNs, decimals), x + 4, OVERVIEW_PX + AXIS_PX / 2);
  }
}

function drawLives(pen: Pen, layout: Layout): void {
  const { entries, endNs } = layout.view.story;
  const lives = entries.filter(({ kind }) => kind === 'life');
  for (const lane of layout.lanes) {
    const y = layout.y(lane);
    const own = lives.filter((life) => life.lane === lane);
    pen.use('line').line(0, y, layout.widthPx, y);
    for (const [index, { atNs, up }] of own.entries()) {
      if (up) pen.use('up').band(layout.x(atNs), layout.x(own[index + 1]?.atNs ?? endNs), y - 3, 6);
    }
  }
}

function drawFault(pen: Pen, layout: Layout, { atNs, endNs = atNs, lanes = [] }: Entry): void {
  for (const lane of lanes.filter((lane) => layout.lanes.includes(lane))) {
    const x = layout.x(atNs);
    const top = layout.y(lane) - layout.lanePx / 2;
    pen.use('fault', 0.15).band(x, layout.x(endNs), top, layout.lanePx);
    pen.use('fault').band(x, x, top, layout.lanePx);
  }
}

function drawMessage(pen: Pen, layout: Layout, entry: Entry, opacity: number): void {
  const x = layout.x(entry.atNs);
  const y = layout.y(entry.lane);
  const toX = layout.x(entry.endNs!);
  const toY = layout.y(entry.toLane);
  // A message to its own node leaves the lane, or it could not be seen.
  const turnY = y === toY ? y - layout.lanePx / 3 : (y + toY) / 2;
  pen.use(entry.kind, opacity).line(x, y, (x + toX) / 2, turnY);
  if (entry.kind === 'dropped') return pen.cross(x, turnY, 3);
  pen.line((x + toX) / 2, turnY, toX, toY);
  pen.arrowhead((x + toX) / 2, turnY, toX, toY);
}

function drawEntry(pen: Pen, layout: Layout, entry: Entry, messageOpacity: number): void {
  const x = layout.x(entry.atNs);
  const y = markY(layout, entry);
  pen.use(entry.kind);
  switch (entry.kind) {
    case 'fault':
      return drawFault(pen, layout, entry);
    case 'message':
      return drawMessage(pen, layout, entry, messageOpacity);
    case 'dropped':
      return drawMessage(pen, layout, entry, Math.sqrt(messageOpacity));
    case 'log':
      return pen.band(x, x, y - 4, 8);
    case 'sample':
      return pen.dot(x, y, 2.5);
    case 'disk':
      return pen.band(x - 4, x + 4, y - 4, 8);
    case 'life':
      return entry.up ? pen.dot(x, y, 5) : pen.use('ink').cross(x, y, 6);
  }
}

/** Those in the span, less any that would only be drawn over another. */
export function entriesInSight(layout: Layout): Entry[] {
  const { entries, fromNs, toNs } = layout.view;
  const lastX = new Map<string, number>();
  return entries.filter(({ kind, lane, toLane, atNs, endNs = atNs }) => {
    if (atNs > toNs || endNs < fromNs) return false;
    const key = `${kind} ${lane} ${toLane}`;
    const x = Math.round(layout.x(atNs));
    const isHidden = lastX.get(key) === x && kind !== 'fault' && kind !== 'life';
    lastX.set(key, x);
    return !isHidden;
  });
}

function drawOverview(pen: Pen, layout: Layout): void {
  const { story, fromNs, toNs } = layout.view;
  pen.use('line', 0.6).band(layout.labelsPx, layout.widthPx, 0, OVERVIEW_PX);
  pen.use('message', 0.4).band(layout.overviewX(fromNs) - 2, layout.overviewX(toNs), 0, OVERVIEW_PX);
  for (const { atNs, endNs = atNs } of story.entries.filter(({ kind }) => kind === 'fault')) {
    pen.use('fault', 0.7).band(layout.overviewX(atNs), layout.overviewX(endNs), OVERVIEW_PX - 5, 5);
  }
}

function drawBounds(pen: Pen, layout: Layout): void {
  const { detail, endNs, verdict } = layout.view.story;
  const shade = (fromNs: number, toNs: number) => {
    if (fromNs < toNs) pen.use('quiet', 0.12).band(layout.x(fromNs), layout.x(toNs), LANES_TOP_PX, layout.heightPx);
  };
  shade(0, detail.fromNs);
  shade(detail.toNs, endNs);
  // Just past the end, so that it hides no last event.
  const x = layout.x(endNs) + 6;
  pen.use(verdict === 'failed' ? 'dropped' : 'quiet').band(x, x + 2, OVERVIEW_PX, layout.heightPx);
}

export function draw(pen: Pen, layout: Layout): void {
  const { selected, onlyLane } = layout.view;
  drawAxis(pen, layout);
  drawLives(pen, layout);
  drawBounds(pen, layout);
  const inSight = entriesInSight(layout);
  const messageOpacity = Math.max(0.15, Math.min(0.85, 250 / inSight.length));
  for (const entry of inSight) drawEntry(pen, layout, entry, messageOpacity);
  if (selected) {
    const x = layout.x(selected.atNs);
    pen.use('ink', 0.5).line(x, OVERVIEW_PX, x, layout.heightPx);
    pen.use('ink', 0.25).dot(x, markY(layout, selected), 9);
    if (selected.kind !== 'fault') drawEntry(pen, layout, selected, 1);
  }

  pen.use('panel').band(0, layout.labelsPx, 0, layout.heightPx);
  pen.use('quiet').text('whole run', 10, OVERVIEW_PX / 2 + 1);
  for (const lane of layout.lanes) {
    pen.use(lane === onlyLane ? 'message' : 'ink').text(layout.labelOf(lane), 10, layout.y(lane));
  }
  drawOverview(pen, layout);
}
