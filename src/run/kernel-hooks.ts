// Answers the kernel's questions to the host and to the layers above it.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { packagePath } from '../base/package-path.ts';
import { afterCall, beforeCall, clockTicked } from '../faults/anchors.ts';
import { runFaultEvent } from '../faults/fire.ts';
import { paceCall, runPaceEvent } from '../faults/pace.ts';
import type { Outside } from '../kernel/outside.ts';
import { type Note, NOTE_MARK } from '../wire/notes.ts';
import type { GuestNode, TimelineEvent } from '../world.ts';
import { findUserProgram } from './environment.ts';
import { countOutput } from './flood.ts';
import { runInputEvent } from './input/inputs.ts';
import { runVisitEvent } from './input/visits.ts';
import { nodeExited, runLifecycleEvent } from './lifecycle.ts';
import { noticeReadyLine, runReadinessEvent } from './readiness.ts';
import { Run } from './run.ts';
import { addToTail } from './tail.ts';

const builtFiles: Record<string, Uint8Array> = {};

function runEvent(run: Run, event: TimelineEvent): void {
  if (event.owner === 'fault') runFaultEvent(run, event);
  else if (event.owner === 'pace') runPaceEvent(event);
  else if (event.owner === 'lifecycle') runLifecycleEvent(run, event);
  else if (event.owner === 'readiness') runReadinessEvent(run, event);
  else if (event.owner === 'input') runInputEvent(run, event);
  else if (event.owner === 'visit') runVisitEvent(run, event);
  else for (const extension of run.extensions) extension.runEvent?.(event);
}

export function outsideOf(run: Run): Outside {
  const { state, extensions } = run;
  const watcher = extensions.find((extension) => extension.sawCall !== undefined);
  const isCommand = (node: GuestNode) => node.index === state.observerMachine?.index;
  return {
    storage: run.storage,
    guests: run.guests,
    builtFile: (path) => (builtFiles[path] ??= readFileSync(packagePath(`dist/${basename(path)}`))),
    findUserProgram: (name) => findUserProgram(name, run.setup.userPath ?? ''),
    notice: run.notice,
    unsupported(what) {
      state.unsupported.add(what);
      run.notice(`a guest used ${what}, which Weft does not model`);
    },
    output(node, stream, bytes) {
      if (isCommand(node)) return extensions.forEach((extension) => extension.commandOutput?.(node, stream, bytes));
      addToTail(node, bytes);
      if (node.life.probe) noticeReadyLine(run, node, bytes.length);
      run.log?.addOutput(node.index, bytes, state.world.timeline.nowNs);
      countOutput(run, node, bytes.length);
      for (const extension of extensions) extension.output?.(node, stream, bytes);
    },
    passOn: (fd, bytes) => extensions.forEach((extension) => extension.passOn?.(fd, bytes)),
    assertions(node, bytes) {
      const isNote = run.setup.takesNotes && bytes[0] === NOTE_MARK.charCodeAt(0);
      const note = isNote ? (JSON.parse(Buffer.from(bytes).toString('utf8', 1)) as Note) : undefined;
      for (const extension of extensions) {
        if (note) extension.noted?.(node, note);
        else extension.assertions?.(node, bytes);
      }
    },
    setRawInput: (raw) => extensions.forEach((extension) => extension.setRawInput?.(raw)),
    nodeExited(node, waitStatus) {
      if (isCommand(node)) extensions.forEach((extension) => extension.commandExited?.(node, waitStatus));
      else nodeExited(run, node, waitStatus);
    },
    runEvent: (event) => runEvent(run, event),
    paceCall: (call) => paceCall(call, run.log),
    computed: (call) => run.log?.addComputation(call),
    beforeCall(call) {
      watcher?.sawCall!(call, false);
      beforeCall(run, call, run.log);
    },
    afterCall(call) {
      watcher?.sawCall!(call, true);
      afterCall(run, call);
    },
    clockTicked: (node, ticks, atCall) => clockTicked(run, node, ticks, atCall, run.log),
  };
}
