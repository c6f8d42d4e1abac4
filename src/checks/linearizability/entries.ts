import type { Model, Operation } from '../../../types/checks.d.ts';
import { canonicalJson } from '../json.ts';

/** A call or a return, in a doubly linked list in real-time order. */
export interface Entry {
  line: number;
  previous: Entry;
  next: Entry;
  /** Absent on a return, and on the two ends of the list. */
  call?: Call;
}

export interface Call {
  operation: Operation;
  returnEntry?: Entry;
  isReadOnly: boolean;
  /** The last earlier call that is just like this one, if both have an unknown outcome. */
  twin?: Call;
  isPlaced: boolean;
}

/** Returns the head. The tail acts as a return on line Infinity, so a walk over calls always ends at a return. */
export function linkEntries(operations: Operation[], model: Model): Entry {
  const entryAt = (line: number, call?: Call) => ({ line, call }) as Entry;
  const entries = [entryAt(0), entryAt(Infinity)];
  const lastUnknown = new Map<string, Call>();
  for (const operation of operations) {
    const call: Call = { operation, isReadOnly: model.isReadOnly?.(operation) ?? false, isPlaced: false };
    if (operation.returnLine === undefined) {
      const likeness = canonicalJson([operation.f, operation.key, operation.value]);
      call.twin = lastUnknown.get(likeness);
      lastUnknown.set(likeness, call);
    } else {
      call.returnEntry = entryAt(operation.returnLine);
      entries.push(call.returnEntry);
    }
    entries.push(entryAt(operation.invokeLine, call));
  }
  entries.sort((a, b) => a.line - b.line);
  for (const [index, entry] of entries.entries()) {
    entry.previous = entries[index - 1] ?? entry;
    entry.next = entries[index + 1] ?? entry;
  }
  return entries[0]!;
}

/** Takes a call and its return out of the list. They keep their own links, so `unplace` can put them back. */
export function place(entry: Entry, call: Call): void {
  call.isPlaced = true;
  unlink(entry);
  if (call.returnEntry) unlink(call.returnEntry);
}

export function unplace(entry: Entry, call: Call): void {
  call.isPlaced = false;
  if (call.returnEntry) relink(call.returnEntry);
  relink(entry);
}

function unlink(entry: Entry): void {
  entry.previous.next = entry.next;
  entry.next.previous = entry.previous;
}

function relink(entry: Entry): void {
  entry.previous.next = entry;
  entry.next.previous = entry;
}
