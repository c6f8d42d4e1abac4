// What a report needs and the rest of a run folder lacks. It is bounded, however long the run.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Discarded } from '../../disk/power-cut.ts';
import { FILES } from '../../run/folder/layout.ts';
import { readJsonFile } from '../../run/folder/reader.ts';

const [EVENTS_FILE, MESSAGES_FILE, WRITES_FILE] = ['events.json', 'messages.bin', 'writes.bin'];

export interface DetailEvents {
  lives: { atNs: number; node: number; up: boolean; text: string }[];
  powerCuts: { atNs: number; node: number; discarded: Discarded }[];
  /** How many there were, of which the latest are kept. */
  messageCount: number;
  writeCount: number;
  /** Messages and writes after this time were not kept. */
  untilNs?: number;
}

export interface Detail {
  events: DetailEvents;
  messages: Buffer;
  writes: Buffer;
}

export function saveDetail(runFolder: string, { events, messages, writes }: Detail): void {
  const folder = join(runFolder, FILES.detail);
  mkdirSync(folder);
  writeFileSync(join(folder, MESSAGES_FILE), messages, { mode: 0o600 });
  writeFileSync(join(folder, WRITES_FILE), writes, { mode: 0o600 });
  writeFileSync(join(folder, EVENTS_FILE), JSON.stringify(events), { mode: 0o600 });
}

/** A run that was killed has none. */
export function loadDetail(runFolder: string): Detail | undefined {
  const path = (name: string) => join(runFolder, FILES.detail, name);
  if (![EVENTS_FILE, MESSAGES_FILE, WRITES_FILE].every((name) => existsSync(path(name)))) return undefined;
  return {
    events: readJsonFile<DetailEvents>(
      path(EVENTS_FILE),
      ({ lives, powerCuts }) => Array.isArray(lives) && Array.isArray(powerCuts),
    ),
    messages: readFileSync(path(MESSAGES_FILE)),
    writes: readFileSync(path(WRITES_FILE)),
  };
}
