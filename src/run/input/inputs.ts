// Whatever enters the world from outside does so here, as an event with a virtual time, so that it can be replayed.
import { evenOut } from '../../faults/pace.ts';
import { receiveInput } from '../../kernel/descriptors/console.ts';
import { groupMembers } from '../../kernel/process/groups.ts';
import { SI_KERNEL, SIGINT } from '../../kernel/signals/numbers.ts';
import { sendSignal } from '../../kernel/signals/send.ts';
import { digestBytes, record, RECORD_KINDS } from '../../timeline/digest.ts';
import { addEventFirst } from '../../timeline/timeline.ts';
import type { Run } from '../run.ts';
import { runVisitInput, type VisitInput } from './visits.ts';

/** After every event of the schedule that is due at the same time. */
const FIRST_SEQUENCE = 2 ** 32;

export type Input =
  /** No bytes means the end. With `fd`, it is for an inherited descriptor. */
  | { type: 'stdin'; bytes: Uint8Array; fd?: number }
  | { type: 'signal'; signal: number }
  | { type: 'quit' }
  | VisitInput;

export interface TimedInput {
  atNs: bigint;
  input: Input;
}

export type InputEvent = { owner: 'input'; input: Input };

export function addInput(run: Run, { atNs, input }: TimedInput, sequence: number): void {
  addEventFirst(run.state.world.timeline, atNs, FIRST_SEQUENCE + sequence, { owner: 'input', input });
}

/** As from a terminal, Ctrl-C reaches the whole foreground group. */
function signalNodes({ kernel }: Run, signal: number): void {
  for (const node of kernel.world.nodes) {
    const targets = !node.main ? [] : signal === SIGINT ? groupMembers(node, node.main.groupId) : [node.main];
    for (const target of targets) sendSignal(kernel, target, { signal, code: SI_KERNEL });
  }
}

export function runInputEvent(run: Run, { input }: InputEvent): void {
  const { world } = run.state;
  if ('bytes' in input) digestBytes(world.digest, input.bytes);
  record(world.digest, world.timeline.nowNs, -1, 0, RECORD_KINDS.input);
  if (input.type === 'stdin') return receiveInput(world, input.fd ?? 0, input.bytes);
  if (input.type === 'signal') return signalNodes(run, input.signal);
  if (input.type === 'quit') {
    return run.end({ reason: 'the run was interrupted', end: 'interrupted', details: [] });
  }
  // Someone outside would have to wait for every lag.
  if (input.type === 'connect') world.nodes.forEach(evenOut);
  runVisitInput(run, input);
}
