// The vocabulary of the synthetic file trees. Entries are functions, so that a lookup builds only what it names.
import type { Kernel } from '../../world.ts';
import type { Description } from '../descriptors/description.ts';
import type { Process } from '../process/process.ts';

export type Synthetic =
  | { type: 'missing' }
  | { type: 'directory'; names: string[] }
  | { type: 'file'; bytes: Uint8Array }
  | { type: 'symlink'; target: string }
  | { type: 'descriptor'; description: Description }
  | { type: 'device'; rdev: number; open(flags: number): Description };

/** The process that is looking. */
export interface Viewer extends Kernel {
  readonly process: Process;
}

export type Entries = Record<string, Entry>;
export type Entry = (viewer: Viewer) => Synthetic | { type: 'folder'; entries: Entries };

export function folder(entries: Entries | ((viewer: Viewer) => Entries)): Entry {
  return (viewer) => ({ type: 'folder', entries: typeof entries === 'function' ? entries(viewer) : entries });
}

export function file(content: (viewer: Viewer) => string): Entry {
  return (viewer) => ({ type: 'file', bytes: Buffer.from(content(viewer), 'latin1') });
}

export function lines(content: (viewer: Viewer) => (string | number)[]): Entry {
  return file((viewer) => `${content(viewer).join('\n')}\n`);
}

export function text(...content: (string | number)[]): Entry {
  return lines(() => content);
}

export function symlink(target: (viewer: Viewer) => string): Entry {
  return (viewer) => ({ type: 'symlink', target: target(viewer) });
}

export function entriesOf<Item>(items: Iterable<Item>, entry: (item: Item) => [string | number, Entry]): Entries {
  return Object.fromEntries(Array.from(items, entry));
}
