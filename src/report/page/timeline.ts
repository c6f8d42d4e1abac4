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

function entryNear(layout: Layout, { offsetX, offsetY }: MouseEvent): Entry | undefined {
  let nearest: { entry?: Entry; distancePx: number } = { distancePx: REACH_PX };
  for (const entry of entriesInSight(layout)) {
    const distancePx = Math.hypot(layout.x(entry.atNs) - offsetX, markY(layout, entry) - offsetY);
    if (distancePx < nearest.distancePx) nearest = { entry, distancePx };
  }
  return nearest.entry;
}

function followPointer(canvas: HTMLCanvasElement, view: View, layoutNow: () => Layout): void {
  let press: { x: number; atNs: number; inOverview: boolean; dragged: boolean } | undefined;
  canvas.onpointerdown = ({ pointerId, offsetX: x, offsetY }) => {
    canvas.setPointerCapture(pointerId);
    press = { x, atNs: layoutNow().timeAt(x), inOverview: offsetY < OVERVIEW_PX, dragged: false };
  };
  canvas.onpointermove = (event) => {
    const layout = layoutNow();
    if (!press) canvas.title = entryNear(layout, event)?.text ?? '';
    else if (press.inOverview) view.centre(layout.overviewTimeAt(event.offsetX));
    else if ((press.dragged ||= Math.abs(event.offsetX - press.x) > DRAG_PX)) {
      view.pan(press.atNs - layout.timeAt(event.offsetX));
    }
  };
  canvas.onpointerup = (event) => {
    if (press?.inOverview) view.centre(layoutNow().overviewTimeAt(event.offsetX));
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
