// Finds the lines behind a failure, in a copy of the run in which Node says who asks for each call. The copy is another
// run, so its word is taken only for a fault that it fires at the same site, and for a failure that it shares.
import { describeCall } from '../faults/describe.ts';
import type { CallFacts } from '../faults/families.ts';
import type { StoredRun } from '../folder/stored.ts';
import { readNodeFile } from '../observer/read-file.ts';
import { judgesOf } from '../record/judges.ts';
import { recordedInputs } from '../run/input/recorded.ts';
import type { Suspect } from '../run/outcome.ts';
import { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { roughDuration } from '../spec/duration.ts';
import type { CallFamily } from '../spec/scenario.ts';
import type { Note } from '../wire/notes.ts';
import { type Stack, stackOf } from './stack.ts';

export interface Place extends Stack {
  /** The id of the fault whose call this is. Absent for the failure itself. */
  fault?: string;
  what: string;
}

type Noted = Note & { node: number; atNs: bigint };

const MOST_NOTES = 100_000;
/** These make calls of several families. */
const WHOLE_JOBS = /File|^(rm|cp)(Sync)?$|Stream$/;
const FUNCTIONS: Partial<Record<CallFamily, RegExp>> = {
  open: /^open|^readdir/,
  read: /^read(v|Sync|$)/,
  write: /^write|truncate/,
  fsync: /^f?(data)?sync/,
  stat: /^[fl]?stat/,
  metadata: /access|chmod|link|readdir/,
};
const DOINGS: Record<Suspect['doing'], string> = {
  opening: 'what leaked was opened',
  spinning: 'the loop runs',
  retrying: 'it retries',
};

function asksFor({ op, fd, port, paths }: Note, callFd: number, facts: CallFacts): boolean {
  const { family, role, service } = facts;
  if (family === 'connect') return op === 'connect' && port === service;
  if (family === 'start') return op === 'spawn';
  // A server's read is nobody's wish, and what it last sent there answered another request.
  if (facts.socket) return fd === callFd && (op === 'send' ? role !== 'server' || family === 'send' : op === 'connect');
  const isIts = paths ? paths.some((path) => facts.paths?.includes(path)) : fd === callFd;
  return isIts && (WHOLE_JOBS.test(op) || (FUNCTIONS[family]?.test(op) ?? op.startsWith(family)));
}

function noteOfSuspect(notes: Noted[], { node, pid, atNs, doing, fd, path, port }: Suspect): Noted | undefined {
  const own = notes.filter((note) => note.node === node && (pid === 0 || note.pid === pid));
  if (doing === 'spinning') return own.slice(-3).every(({ op }) => op === 'busy') ? own.at(-1) : undefined;
  const earlier = own.filter((note) => note.atNs <= atNs);
  if (doing === 'retrying') {
    const last = earlier.findLast(({ op }) => op === 'send' || op === 'connect');
    return last?.op === 'connect' && last.port !== port ? undefined : last;
  }
  if (path !== undefined) return earlier.findLast(({ op, paths }) => /^open|Stream$/.test(op) && paths?.includes(path));
  if (fd === undefined) return earlier.findLast(({ op }) => op === 'spawn');
  return own.find((note) => note.op === 'connect' && note.fd === fd && note.atNs >= atNs);
}

function failurePlaces({ outcome, state }: Run, notes: Noted[]): [string, Noted | undefined][] {
  const { suspect, end, reason } = outcome;
  if (suspect) return [[DOINGS[suspect.doing], noteOfSuspect(notes, suspect)]];
  return state.world.nodes.flatMap(({ index, spec, main, life }): [string, Noted | undefined][] => {
    const own = notes.filter((note) => note.node === index && note.atNs >= life.startedNs);
    if (end === 'exit') {
      return reason.startsWith(`${spec.name} `)
        ? [[`${spec.name} threw`, own.findLast(({ op }) => op === 'crash')]]
        : [];
    }
    const isStalled = spec.workload && main && (end === 'until' || end === 'standstill');
    return isStalled ? [[`${spec.name} last used a file or a socket`, own.findLast(({ op }) => op !== 'busy')]] : [];
  });
}

/** `at` asks instead for each node's latest call by that time. `isOver` says when to give up. */
export async function findPlaces(stored: StoredRun, isOver: () => boolean, atNs?: bigint): Promise<Place[]> {
  const { schedule, inputs, result } = stored;
  const notes: Noted[] = [];
  const noting: Extension = {
    noted({ index }, note) {
      if (notes.push({ ...note, node: index, atNs: run.state.world.timeline.nowNs }) > 2 * MOST_NOTES) {
        notes.splice(0, MOST_NOTES);
      }
    },
    look() {
      if (isOver() || (atNs !== undefined && run.state.world.timeline.nowNs > atNs)) {
        run.abandon({ end: 'stuck', reason: '', details: [] });
      }
    },
  };
  const setup = { ...stored.setup, takesNotes: true, notice() {} };
  const run = Run.start(schedule, setup, [...judgesOf(schedule, setup), recordedInputs(inputs), noting]);

  function placeOf(what: string, note: Noted | undefined, fault?: string): Place | [] {
    const node = note && run.state.world.nodes[note.node];
    const stack = node && stackOf(note.frames, node.spec.cwd, (path) => readNodeFile(run.storage, node, path));
    return stack ? { fault, what, ...stack } : [];
  }

  return run.complete(() => {
    if (atNs !== undefined) {
      const earlier = notes.filter((note) => note.atNs <= atNs && note.op !== 'busy');
      const latest = schedule.nodes.flatMap((_, index) => earlier.findLast(({ node }) => node === index) ?? []);
      return latest.flatMap((note) =>
        placeOf(`${schedule.nodes[note.node]!.name}'s ${note.op} at about ${roughDuration(note.atNs)}`, note),
      );
    }
    const faults = result.firings.flatMap(({ id, fired }) => {
      const { trigger } = schedule.events.find((event) => event.id === id)!;
      const call = run.faults.anchoringCalls.get(id);
      if (!fired || !call || !('on' in trigger)) return [];
      const isOfCall = (note: Noted) =>
        note.node === trigger.on.node && note.pid === call.pid && note.atNs <= call.atNs;
      const note = notes.findLast((each) => isOfCall(each) && asksFor(each, call.fd, call.facts));
      return placeOf(describeCall(trigger.on, schedule), note, id);
    });
    const isShared = run.outcome.signature !== undefined && run.outcome.signature === result.signature;
    return [...faults, ...(isShared ? failurePlaces(run, notes) : []).flatMap(([what, note]) => placeOf(what, note))];
  });
}
