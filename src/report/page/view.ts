import type { Entry, EntryKind, Story } from '../story.ts';
import { seconds } from './dom.ts';

const SHORTEST_SPAN_NS = 1000;
const MARGIN = 0.02;
const ENTRIES_AT_ENDING = 200;
/** A fault further back than this many entries would leave nothing readable in the first view. */
const MOST_ENTRIES_AT_ENDING = 3000;

/** What the reader has chosen to see. The timeline and the list both follow it. */
export class View {
  fromNs = 0;
  toNs = 1;
  query = '';
  readonly hiddenKinds = new Set<EntryKind>();
  readonly hiddenLanes = new Set<number>();
  /** Only what this lane does, sends or receives is shown. */
  onlyLane: number | undefined;
  /** The entries that pass the search and the filters. */
  entries: Entry[];
  selected: Entry | undefined;
  private readonly listeners: (() => void)[] = [];

  constructor(readonly story: Story) {
    this.entries = story.entries;
  }

  get spanNs(): number {
    return this.toNs - this.fromNs;
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  private show(fromNs: number, spanNs: number): void {
    const wholeNs = Math.max(this.story.endNs, SHORTEST_SPAN_NS) * (1 + 2 * MARGIN);
    spanNs = Math.min(Math.max(spanNs, SHORTEST_SPAN_NS), wholeNs);
    this.fromNs = Math.max(0, Math.min(fromNs, wholeNs - spanNs));
    this.toNs = this.fromNs + spanNs;
    for (const listener of this.listeners) listener();
  }

  showWhole(): void {
    this.show(0, Infinity);
  }

  /** What led up to the failure, from the last fault on if that is near. */
  showEnding(): void {
    const { toNs } = this.story.detail;
    const before = this.entries.filter(({ atNs }) => atNs <= toNs);
    const fault = before.slice(-MOST_ENTRIES_AT_ENDING).findLast(({ kind }) => kind === 'fault');
    const fromNs = Math.min(before.at(-ENTRIES_AT_ENDING)?.atNs ?? 0, fault?.atNs ?? Infinity);
    this.selected = before.at(-1);
    this.show(fromNs - (toNs - fromNs) * MARGIN, (toNs - fromNs) * (1 + 2 * MARGIN));
  }

  pan(byNs: number): void {
    this.show(this.fromNs + byNs, this.spanNs);
  }

  centre(atNs: number): void {
    this.show(atNs - this.spanNs / 2, this.spanNs);
  }

  goTo(atNs: number): void {
    this.select(this.entries.find((entry) => entry.atNs >= atNs) ?? this.entries.at(-1));
  }

  whereOf({ lane, toLane }: Entry): string {
    return [lane, toLane].flatMap((index) => this.story.lanes[index!] ?? []).join(' → ');
  }

  /** Its row in the list. */
  cellsOf(entry: Entry): string[] {
    return [seconds(entry.atNs), this.whereOf(entry), entry.kind, entry.text];
  }

  isInSpan(entry: Entry | undefined): boolean {
    return entry !== undefined && entry.atNs >= this.fromNs && entry.atNs <= this.toNs;
  }

  zoom(factor: number, aroundNs?: number): void {
    aroundNs ??= this.isInSpan(this.selected) ? this.selected!.atNs : this.fromNs + this.spanNs / 2;
    factor = Math.max(factor, SHORTEST_SPAN_NS / this.spanNs);
    this.show(aroundNs - (aroundNs - this.fromNs) * factor, this.spanNs * factor);
  }

  select(entry: Entry | undefined): void {
    this.selected = entry;
    if (entry && !this.isInSpan(entry)) this.centre(entry.atNs);
    else this.pan(0);
  }

  step(count: number): void {
    const index = this.entries.indexOf(this.selected!) + count;
    this.select(this.entries[Math.max(0, Math.min(index, this.entries.length - 1))]);
  }

  /** Applies the search and the filters, and keeps the reader's place. */
  filter(): void {
    const query = this.query.toLowerCase();
    this.entries = this.story.entries.filter((entry) => {
      const { kind, lane, toLane, lanes = [lane, toLane] } = entry;
      if (this.hiddenKinds.has(kind) || this.hiddenLanes.has(lane!) || this.hiddenLanes.has(toLane!)) return false;
      if (this.onlyLane !== undefined && !lanes.includes(this.onlyLane)) return false;
      return query === '' || this.cellsOf(entry).join(' ').toLowerCase().includes(query);
    });
    const { entries, selected } = this;
    const nearest = entries.findLast(({ atNs }) => atNs <= (selected?.atNs ?? this.toNs)) ?? entries[0];
    this.select(entries.includes(selected!) ? selected : nearest);
  }
}
