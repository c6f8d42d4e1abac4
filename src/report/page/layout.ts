import type { View } from './view.ts';

export const OVERVIEW_PX = 16;
export const AXIS_PX = 22;
export const LABELS_PX = 110;
const TALLEST_LANE_PX = 64;
const SHORTEST_LANE_PX = 30;
const USUAL_HEIGHT_PX = 260;

/** Where times and lanes are on the canvas. At its top is an overview of the whole run. */
export class Layout {
  readonly lanes: number[];
  readonly lanePx: number;
  readonly heightPx: number;
  readonly plotPx: number;

  constructor(
    readonly view: View,
    readonly widthPx: number,
  ) {
    this.lanes = [...view.story.lanes.keys()].filter((lane) => !view.hiddenLanes.has(lane));
    this.lanePx = Math.round(
      Math.max(SHORTEST_LANE_PX, Math.min(TALLEST_LANE_PX, USUAL_HEIGHT_PX / this.lanes.length)),
    );
    this.heightPx = OVERVIEW_PX + AXIS_PX + this.lanes.length * this.lanePx;
    this.plotPx = widthPx - LABELS_PX;
  }

  x(atNs: number): number {
    return LABELS_PX + ((atNs - this.view.fromNs) / this.view.spanNs) * this.plotPx;
  }

  timeAt(x: number): number {
    return this.view.fromNs + ((x - LABELS_PX) / this.plotPx) * this.view.spanNs;
  }

  overviewX(atNs: number): number {
    return LABELS_PX + Math.min(1, atNs / this.view.story.endNs) * this.plotPx;
  }

  overviewTimeAt(x: number): number {
    return ((x - LABELS_PX) / this.plotPx) * this.view.story.endNs;
  }

  /** The middle of the lane. */
  y(lane = this.lanes[0]!): number {
    return OVERVIEW_PX + AXIS_PX + (this.lanes.indexOf(lane) + 0.5) * this.lanePx;
  }
}
