import type { View } from './view.ts';

export const OVERVIEW_PX = 16;
export const AXIS_PX = 22;
export const LABELS_PX = 110;
const LETTER_PX = 7;
const TALLEST_LANE_PX = 64;
const SHORTEST_LANE_PX = 30;
const USUAL_HEIGHT_PX = 260;

/** Where times and lanes are on the canvas. At its top is an overview of the whole run. */
export class Layout {
  readonly lanes: number[];
  readonly lanePx: number;
  readonly heightPx: number;
  readonly labelsPx: number;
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
    const longest = Math.max(...view.story.lanes.map((name) => name.length));
    this.labelsPx = Math.min(widthPx / 3, Math.max(LABELS_PX, 20 + longest * LETTER_PX));
    this.plotPx = widthPx - this.labelsPx;
  }

  x(atNs: number): number {
    return this.labelsPx + ((atNs - this.view.fromNs) / this.view.spanNs) * this.plotPx;
  }

  timeAt(x: number): number {
    return this.view.fromNs + ((x - this.labelsPx) / this.plotPx) * this.view.spanNs;
  }

  overviewX(atNs: number): number {
    return this.labelsPx + Math.min(1, atNs / this.view.story.endNs) * this.plotPx;
  }

  overviewTimeAt(x: number): number {
    return ((x - this.labelsPx) / this.plotPx) * this.view.story.endNs;
  }

  /** Cut in the middle, since names that look alike differ at their end. */
  labelOf(lane: number): string {
    const name = this.view.story.lanes[lane]!;
    const half = Math.floor((this.labelsPx - 16) / LETTER_PX / 2);
    return name.length <= 2 * half + 1 ? name : `${name.slice(0, half)}…${name.slice(-half)}`;
  }

  /** The middle of the lane. */
  y(lane = this.lanes[0]!): number {
    return OVERVIEW_PX + AXIS_PX + (this.lanes.indexOf(lane) + 0.5) * this.lanePx;
  }
}
