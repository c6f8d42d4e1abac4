// Fires and heals a schedule's events.
import type { EventSpec } from '../spec/scenario.ts';
import { digestText, record, RECORD_KINDS } from '../timeline/digest.ts';
import { after, earlier, NEVER } from '../timeline/time.ts';
import { addEvent } from '../timeline/timeline.ts';
import { faultOf } from './kinds/index.ts';
import { killStillHit, stillHit } from './on-nodes.ts';
import type { Firing, Stage } from './stage.ts';

export type FaultEvent =
  { owner: 'fault'; step: 'fire'; event: EventSpec } | { owner: 'fault'; step: 'heal' | 'endGrace'; firing: Firing };

function note({ kernel, faults }: Stage, kind: number, firing: Firing): void {
  record(kernel.world.digest, kernel.world.timeline.nowNs, -1, 0, kind, faults.firings.indexOf(firing));
}

export function fire(stage: Stage, event: EventSpec, socket?: object): void {
  const { timeline } = stage.kernel.world;
  const { action, forNs, untilNs = NEVER } = event;
  const atNs = timeline.nowNs;
  stage.faults.triggered.add(event.id);
  if (atNs >= untilNs || (stage.faults.ceased && !faultOf(action).benign)) return;
  const firing: Firing = { event, atNs, hit: [] };
  if (!faultOf(action).fire(stage, action, firing, socket)) return;
  if (!faultOf(action).benign && !stage.faults.firings.some(({ digest }) => digest)) {
    firing.digest = digestText(stage.kernel.world.digest);
  }
  stage.faults.firings.push(firing);
  note(stage, RECORD_KINDS.fault, firing);
  if (forNs !== undefined) {
    addEvent(timeline, earlier(after(atNs, forNs), untilNs), { owner: 'fault', step: 'heal', firing });
  }
}

export function runFaultEvent(stage: Stage, event: FaultEvent): void {
  if (event.step === 'fire') return fire(stage, event.event);
  const { firing } = event;
  if (event.step === 'endGrace') {
    for (const node of stillHit(firing)) if (node.main) stage.graceEnded(firing, node);
    return killStillHit(stage, firing);
  }
  firing.healedNs = stage.kernel.world.timeline.nowNs;
  note(stage, RECORD_KINDS.heal, firing);
  faultOf(firing.event.action).heal?.(stage, firing.event.action, firing);
}

/** Whether guests could have noticed it. */
export function hasFired(stage: Stage, firing: Firing): boolean {
  const fault = faultOf(firing.event.action);
  return !fault.benign && (fault.touched?.(stage, firing) ?? true);
}
