// Wing and Gong's backtracking search for an order of the calls, with Lowe's cache of configurations already tried.
import type { Model, Operation } from '../../../types/checks.d.ts';
import { nodeCrypto, v8 } from '../../base/builtins.ts';
import { type Entry, linkEntries, place, unplace } from './entries.ts';

export const MOST_STATES_SHOWN = 4;
const LAST_CHANGES_KEPT = 3;
const LONGEST_PLAIN_KEY = 80;

interface Frame {
  /** The call whose placing led here. */
  placed?: Entry;
  state: unknown;
  /** The calls that may come next and are still untried, the most promising last. */
  candidates: Entry[];
  lastChange?: Change;
}

interface Change {
  operation: Operation;
  earlier?: Change;
}

/** The first return that no order gets past. */
export interface DeadEnd {
  returnLine: number;
  /** By fingerprint. One more than are shown, so that a reader knows when there are others. */
  states: Map<string, unknown>;
  lastChanges: Operation[];
}

/** The search of one partition. It can be run a slice at a time. */
export class Search {
  deadEnd: DeadEnd = { returnLine: 0, states: new Map(), lastChanges: [] };
  private readonly head: Entry;
  private readonly stack: Frame[] = [];
  private readonly tried = new Set<string>();
  private isComplete = false;

  constructor(
    readonly operations: Operation[],
    private readonly model: Model,
  ) {
    this.head = linkEntries(operations, model);
    this.enter({ state: model.init(), candidates: [] });
  }

  get outcome(): 'found' | 'exhausted' | 'open' {
    return this.isComplete ? 'found' : this.stack.length === 0 ? 'exhausted' : 'open';
  }

  /** Returns how many steps it took. */
  advance(mostSteps: number): number {
    let steps = 0;
    while (steps < mostSteps && this.outcome === 'open') {
      const frame = this.stack.at(-1)!;
      const entry = frame.candidates.pop();
      if (entry) {
        this.tryCall(frame, entry);
        steps++;
      } else {
        this.stack.pop();
        if (frame.placed) unplace(frame.placed, frame.placed.call!);
      }
    }
    if (this.outcome !== 'open') this.tried.clear();
    return steps;
  }

  private tryCall(frame: Frame, entry: Entry): void {
    const call = entry.call!;
    const state = this.model.step(frame.state, call.operation);
    if (state === undefined) return;
    // A read that fits now loses nothing by going now, so the alternatives need no trying.
    if (call.isReadOnly) frame.candidates.length = 0;
    // An unknown call that changes nothing may as well never have happened.
    if (!call.returnEntry && state === frame.state) return;
    place(entry, call);
    const lastChange = call.isReadOnly ? frame.lastChange : { operation: call.operation, earlier: frame.lastChange };
    if (!this.enter({ placed: entry, state, candidates: [], lastChange })) unplace(entry, call);
  }

  private enter(frame: Frame): boolean {
    // The calls left before the first return say exactly which ones are placed, in space that does not grow with
    // the length of the history.
    let entry = this.head.next;
    let configuration = '';
    for (; entry.call; entry = entry.next) {
      configuration += `${entry.line},`;
      // Of two unknown calls that are alike, the earlier can always stand in for the later.
      if (entry.call.twin?.isPlaced !== false) frame.candidates.push(entry);
    }
    const stateKey = this.model.fingerprint?.(frame.state) ?? fingerprint(frame.state);
    const key = shorten(`${configuration}${entry.line} ${stateKey}`);
    if (this.tried.has(key)) return false;
    this.tried.add(key);
    this.isComplete = entry.line === Infinity;
    this.noteProgress(entry.line, frame, stateKey);
    frame.candidates.sort((a, b) => urgency(b) - urgency(a));
    this.stack.push(frame);
    return true;
  }

  private noteProgress(returnLine: number, frame: Frame, stateKey: string): void {
    if (returnLine > this.deadEnd.returnLine) {
      const lastChanges: Operation[] = [];
      for (let change = frame.lastChange; change && lastChanges.length < LAST_CHANGES_KEPT; change = change.earlier) {
        lastChanges.unshift(change.operation);
      }
      this.deadEnd = { returnLine, states: new Map(), lastChanges };
    }
    const { states } = this.deadEnd;
    if (returnLine === this.deadEnd.returnLine && states.size <= MOST_STATES_SHOWN) states.set(stateKey, frame.state);
  }
}

/** Lowest first: reads, then the calls that return soonest, then the unknown ones. */
function urgency({ call }: Entry): number {
  return call!.isReadOnly ? 0 : (call!.operation.returnLine ?? Number.MAX_SAFE_INTEGER);
}

/** Equal fingerprints mean equal states. JSON would not do: it shows every Map as {}. */
function fingerprint(state: unknown): string {
  return typeof state === 'string' ? `"${state}` : v8().serialize(state).toString('latin1');
}

/** Keeps the cache's memory proportional to the budget, however large the states are. */
function shorten(key: string): string {
  return key.length > LONGEST_PLAIN_KEY ? nodeCrypto().createHash('sha1').update(key, 'utf16le').digest('base64') : key;
}
