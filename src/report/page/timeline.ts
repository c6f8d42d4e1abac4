// The canvas, and what the pointer does on it.
import type { Entry } from '../story.ts';
import { byId, seconds } from './dom.ts';
import { draw, entriesInSight, markY } from './draw.ts';
import { Layout, OVERVIEW_PX } from './layout.ts';
import { Pen } from './pen.ts';
import type { View } from './view.ts';

const REACH_PX = 24;
const DRAG_PX = 4;
const ZOOM_PER_WHEEL_PX = 1.004;

/** To its mark, or to the nearest point of a message's line. */
function distancePxTo(layout: Layout, entry: Entry, { offsetX, offsetY }: MouseEvent): number {
  const x = layout.x(entry.atNs);
  const y = markY(layout, entry);
  const isLine = entry.kind === 'message';
  const alongX = isLine ? layout.x(entry.endNs!) - x : 0;
  const alongY = isLine ? layout.y(entry.toLane) - y : 0;
  const share = ((offsetX - x) * alongX + (offsetY - y) * alongY) / (alongX ** 2 + alongY ** 2) || 0;
  const within = Math.max(0, Math.min(1, share));
  // A mark is harder to hit than a line.
  return Math.hypot(x + within * alongX - offsetX, y + within * alongY - offsetY) + (isLine ? DRAG_PX : 0);
}

function pickLane(layout: Layout, { offsetY }: MouseEvent): void {
  const lane = layout.lanes.find((each) => Math.abs(layout.y(each) - offsetY) <= layout.lanePx / 2);
  layout.view.onlyLane = lane === layout.view.onlyLane ? undefined : lane;
  layout.view.filter();
}

function followPinch(canvas: HTMLCanvasElement, view: View, layoutNow: () => Layout): () => boolean {
  const fingers = new Map<number, number>();
  const spread = () => Math.max(DRAG_PX, Math.max(...fingers.values()) - Math.min(...fingers.values()));
  canvas.addEventListener('pointerdown', ({ pointerId, offsetX }) => fingers.set(pointerId, offsetX));
  canvas.addEventListener('lostpointercapture', ({ pointerId }) => fingers.delete(pointerId));
  canvas.addEventListener('pointermove', ({ pointerId, offsetX }) => {
    if (!fingers.has(pointerId)) return;
    const beforePx = spread();
    fingers.set(pointerId, offsetX);
    if (fingers.size === 2) {
      view.zoom(beforePx / spread(), layoutNow().timeAt(Math.min(...fingers.values()) + spread() / 2));
    }
  });
  return () => fingers.size > 1;
}

function entryNear(layout: Layout, event: MouseEvent): Entry | undefined {
  let nearest: { entry?: Entry; distancePx: number } = { distancePx: REACH_PX };
  for (const entry of entriesInSight(layout)) {
    const distancePx = distancePxTo(layout, entry, event);
    if (distancePx < nearest.distancePx) nearest = { entry, distancePx };
  }
  return nearest.entry;
}

function followPointer(canvas: HTMLCanvasElement, view: View, layoutNow: () => Layout): void {
  let press: { x: number; atNs: number; inOverview: boolean; dragged: boolean } | undefined;
  const isPinching = followPinch(canvas, view, layoutNow);
  canvas.onpointerdown = ({ pointerId, offsetX: x, offsetY }) => {
    canvas.setPointerCapture(pointerId);
    press = { x, atNs: layoutNow().timeAt(x), inOverview: offsetY < OVERVIEW_PX, dragged: false };
  };
  canvas.onpointermove = (event) => {
    const layout = layoutNow();
    if (isPinching()) press = undefined;
    else if (!press) canvas.title = entryNear(layout, event)?.text ?? '';
    else if (press.inOverview) view.centre(layout.overviewTimeAt(event.offsetX));
    else if ((press.dragged ||= Math.abs(event.offsetX - press.x) > DRAG_PX)) {
      view.pan(press.atNs - layout.timeAt(event.offsetX));
    }
  };
  canvas.onpointerup = (event) => {
    if (press?.inOverview) view.centre(layoutNow().overviewTimeAt(event.offsetX));
    else if (press && !press.dragged && press.x < layoutNow().labelsPx) pickLane(layoutNow(), event);
    else if (press && !press.dragged) view.select(entryNear(layoutNow(), event) ?? view.selected);
  };
  canvas.onlostpointercapture = () => (press = undefined);
  // The bare wheel is left to scroll the page. A pinch arrives as Ctrl and the wheel.
  canvas.onwheel = (event) => {
    const layout = layoutNow();
    if (event.ctrlKey || event.metaKey) view.zoom(ZOOM_PER_WHEEL_PX ** event.deltaY, layout.timeAt(event.offsetX));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) view.pan((event.deltaX / layout.plotPx) * view.spanNs);
    else return;
    event.preventDefault();
  };
}

export function showTimeline(view: View): void {
  const canvas = byId<HTMLCanvasElement>('timeline');
  const layoutNow = () => new Layout(view, canvas.clientWidth);
  function redraw(): void {
    const layout = layoutNow();
    canvas.style.height = `${layout.heightPx}px`;
    canvas.width = layout.widthPx * devicePixelRatio;
    canvas.height = layout.heightPx * devicePixelRatio;
    const context = canvas.getContext('2d')!;
    context.scale(devicePixelRatio, devicePixelRatio);
    draw(new Pen(context), layout);
    byId('span').textContent = `${seconds(view.fromNs)} to ${seconds(view.toNs)}`;
  }
  view.onChange(redraw);
  addEventListener('resize', redraw);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
  followPointer(canvas, view, layoutNow);
}
