// Gathers a run folder into the story that its page tells. It runs nothing, so the code may have changed since.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote, shown } from '../base/quote.ts';
import { abbreviate, section, shortList } from '../base/words.ts';
import type { DetailEvents } from '../folder/format.ts';
import { readJsonFile } from '../folder/json-files.ts';
import { FILES } from '../folder/layout.ts';
import type { RunFolder } from '../folder/reader.ts';
import { roughDuration } from '../spec/duration.ts';
import type { NodeSpec } from '../spec/scenario.ts';
import type { Detail } from './detail/detail.ts';
import { MESSAGE_BYTES } from './detail/records.ts';
import { describeExplanation } from './diagnosis.ts';
import { describeLosses, faultEntries, powerCutEntries, standingConditions } from './entries/faults.ts';
import { logEntries } from './entries/logs.ts';
import { messageEntries } from './entries/messages.ts';
import { sampleEntries } from './entries/samples.ts';
import type { Entry, Story } from './story.ts';

const NO_DETAIL: Detail = {
  events: { lives: [], powerCuts: [], messageCount: 0, writeCount: 0 },
  messages: Buffer.alloc(0),
  writes: Buffer.alloc(0),
};

const LOSSES_SHOWN = 8;

const rough = (timeNs: number) => roughDuration(BigInt(Math.round(timeNs)));

function factsOf({ result }: RunFolder): string {
  if (result.end === 'incomplete') return `seed ${result.seed}`;
  return `seed ${result.seed} · ${rough(Number(result.virtual_time_ns))} of virtual time · digest ${result.digest}`;
}

function diagnosisOf({ folder, schedule }: RunFolder, { powerCuts }: DetailEvents): string[] {
  const path = join(folder, FILES.explanation);
  const cut = powerCuts.at(-1);
  const losses = cut ? describeLosses(cut.discarded, schedule.nodes[cut.node]?.cwd ?? '/') : [];
  return [
    ...section('the last power cut:', shortList(losses, LOSSES_SHOWN)),
    ...(existsSync(path) ? describeExplanation(readJsonFile(path, 'explanation')) : []),
  ];
}

function commandOf({ name, image, program, args }: NodeSpec): string {
  return `${name}${image ? ` (${image.source})` : ''}: ${abbreviate([program, ...args].map(quote).join(' '), 300)}`;
}

export function tell(stored: RunFolder, detail: Detail | undefined): Story {
  const { folder, schedule, result } = stored;
  const { events, messages, writes } = detail ?? NO_DETAIL;
  const lanes = schedule.nodes.map(({ name }) => name);
  const excerpts = Object.entries({
    Messages: {
      entries: messageEntries(stored, messages, lanes, events),
      lacksStart: events.messageCount * MESSAGE_BYTES > messages.length,
    },
    'Log lines': logEntries(stored, writes, events),
    Samples: sampleEntries(stored, events.untilNs ?? Infinity),
  });
  const lives = events.lives.map(({ node, ...life }): Entry => ({ kind: 'life', lane: node, ...life }));
  const happenings = [
    ...lives,
    ...powerCutEntries(events, schedule),
    ...excerpts.flatMap(([, { entries }]) => entries),
  ];
  const endNs = happenings.reduce((last, { atNs }) => Math.max(last, atNs), Number(result.virtual_time_ns));
  const starts = excerpts.flatMap(([what, { entries, lacksStart }]) =>
    lacksStart ? { what, atNs: entries[0]?.atNs ?? endNs } : [],
  );

  const omissions = starts.map(({ what, atNs }) => `${what} before ${rough(atNs)} are left out.`);
  if (starts.length > 0) omissions.push('“weft report RUN --at TIME” shows what led up to an earlier time.');
  if (events.untilNs !== undefined) omissions.push(`Detail after ${rough(events.untilNs)} is left out.`);
  if (!detail) omissions.push('This folder has no record of messages or of when lines were logged; see its logs/.');
  return {
    name: schedule.name,
    verdict: result.verdict,
    reason: result.reason,
    details: result.details,
    diagnosis: diagnosisOf(stored, events),
    commands: schedule.nodes.map(commandOf),
    conditions: standingConditions(schedule),
    facts: factsOf(stored),
    replayCommand: `weft replay ${shown(folder)}`,
    operations: result.operations ?? [],
    lanes,
    endNs,
    detail: { fromNs: Math.max(0, ...starts.map(({ atNs }) => atNs)), toNs: Math.min(endNs, events.untilNs ?? endNs) },
    omissions,
    entries: [...faultEntries(stored, endNs), ...happenings].sort((a, b) => a.atNs - b.atNs),
  };
}
