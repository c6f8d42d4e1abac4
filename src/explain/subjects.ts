// What each call of a trace was about. A trace keeps only numbers, so the run is made again to see.
import { CallLog } from '../faults/call-log.ts';
import { type CallFacts, factsOf } from '../faults/families.ts';
import { NO_REQUEST } from '../faults/sites/requests.ts';
import type { StoredRun } from '../folder/stored.ts';
import type { Call } from '../kernel/call.ts';
import { explain } from '../kernel/descriptors/kinds.ts';
import type { Thread } from '../kernel/process/process.ts';
import { observerOf } from '../observer/observer.ts';
import { recordedInputs } from '../run/input/recorded.ts';
import { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import type { TraceRecord } from '../timeline/digest.ts';
import { earlier } from '../timeline/time.ts';

export interface Subject {
  paths?: string[];
  socket?: string;
  /** The shape of the request in hand. */
  request?: string;
}

export const keyOf = ({ node, tid, kind, atNs }: Pick<TraceRecord, 'node' | 'tid' | 'kind' | 'atNs'>) =>
  `${node} ${tid} ${kind} ${atNs}`;

function subjectOf(call: Call, { paths, socket, request, role }: CallFacts): Subject {
  const description = socket && call.process.slots[call.int(0)]?.description;
  const shape = role && request !== NO_REQUEST ? request : undefined;
  return { paths, socket: description && explain(description, call.world), request: shape };
}

export async function findSubjects({ schedule, setup, inputs, result }: StoredRun, fromNs: bigint, toNs: bigint) {
  const subjects = new Map<string, Subject>();
  const begun = new Map<Thread, Subject>();
  const watching: Extension = {
    limitNs: () => earlier(toNs, BigInt(result.virtual_time_ns)) + 1n,
    sawCall(call, hasReturned) {
      const { thread, process, number, nowNs } = call;
      // A path may be gone afterwards, and a peer or a request is known only then.
      const facts = !hasReturned || begun.get(thread)?.socket ? factsOf(call) : undefined;
      const subject = facts ? subjectOf(call, facts) : hasReturned ? begun.get(thread) : undefined;
      if (!hasReturned && subject) return void begun.set(thread, subject);
      begun.delete(thread);
      if (subject && nowNs >= fromNs) {
        subjects.set(keyOf({ node: process.node.index, tid: thread.tid, kind: number, atNs: nowNs }), subject);
      }
    },
  };
  const run = Run.start(
    schedule,
    { ...setup, notice() {} },
    [...observerOf(schedule), recordedInputs(inputs), watching],
    new CallLog(),
  );
  await run.advance().finally(() => run.dispose());
  return subjects;
}

export function describeSubject({ paths = [], socket, request }: Subject): string {
  return [...paths.map((path) => JSON.stringify(path)), socket && `<${socket}>`, request].filter(Boolean).join(' ');
}
