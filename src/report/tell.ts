// Gathers a run folder into the story that its page tells. It runs nothing, so the code may have changed since.
import { shown } from '../base/quote.ts';
import type { RunFolder } from '../folder/reader.ts';
import { roughDuration } from '../spec/duration.ts';
import type { Detail } from './detail/detail.ts';
import { MESSAGE_BYTES } from './detail/records.ts';
import { faultEntries, powerCutEntries, standingConditions } from './entries/faults.ts';
import { logEntries } from './entries/logs.ts';
import { messageEntries } from './entries/messages.ts';
import { sampleEntries } from './entries/samples.ts';
import type { Entry, Story } from './story.ts';

const NO_DETAIL: Detail = {
  events: { lives: [], powerCuts: [], messageCount: 0, writeCount: 0 },
  messages: Buffer.alloc(0),
  writes: Buffer.alloc(0),
};

const rough = (timeNs: number) => roughDuration(BigInt(Math.round(timeNs)));

function factsOf({ result }: RunFolder): string {
  if (result.end === 'incomplete') return `seed ${result.seed}`;
  return `seed ${result.seed} · ${rough(Number(result.virtual_time_ns))} of virtual time · digest ${result.digest}`;
}

export function tell(stored: RunFolder, detail: Detail | undefined): Story {
  const { folder, schedule, result } = stored;
  const { events, messages, writes } = detail ?? NO_DETAIL;
  const lanes = schedule.nodes.map(({ name }) => name);
  const excerpts = Object.entries({
    Messages: {
      entries: messageEntries(stored, messages, lanes),
      lacksStart: events.messageCount * MESSAGE_BYTES > messages.length,
    },
    'Log lines': logEntries(stored, writes, events.writeCount),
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
