// What a report needs and the rest of a run folder lacks. It is bounded, however long the run.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DetailEvents } from '../../folder/format.ts';
import { readJsonFile } from '../../folder/json-files.ts';
import { FILES } from '../../folder/layout.ts';

const EVENTS_FILE = 'events.json';
const MESSAGES_FILE = 'messages.bin';
const WRITES_FILE = 'writes.bin';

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
    events: readJsonFile(path(EVENTS_FILE), 'detailEvents'),
    messages: readFileSync(path(MESSAGES_FILE)),
    writes: readFileSync(path(WRITES_FILE)),
  };
}
