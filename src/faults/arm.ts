import type { EventSpec } from '../spec/scenario.ts';
import { addEventFirst, removeEvents } from '../timeline/timeline.ts';
import { countOf, updateAnchoring } from './anchors.ts';
import type { CallLog } from './call-log.ts';
import type { Stage } from './stage.ts';

/** `past` is what happened before the snapshot that the run starts from, whose own coming events are dropped. */
export function armEvents(stage: Stage, events: EventSpec[], past: CallLog | undefined, logged: boolean): void {
  const { timeline, nodes } = stage.kernel.world;
  removeEvents(timeline, (event) => event.owner === 'fault' && event.step === 'fire');
  stage.faults.armed = [];
  events.forEach((event, position) => {
    const { trigger } = event;
    if (stage.faults.triggered.has(event.id)) return;
    if ('atNs' in trigger) {
      return addEventFirst(timeline, trigger.atNs, position, { owner: 'fault', step: 'fire', event });
    }
    stage.faults.armed.push({
      event,
      anchor: trigger.on,
      left: countOf(trigger.on) - (past?.progressOf(trigger.on) ?? 0),
    });
  });
  for (const node of nodes) updateAnchoring(stage, node, logged);
}

/** Whether none of the events would have fired before a snapshot that was taken at `atNs`. */
export function comesAfter(events: EventSpec[], atNs: bigint, past: CallLog): boolean {
  return events.every(({ trigger }) =>
    'atNs' in trigger ? trigger.atNs >= atNs : countOf(trigger.on) > past.progressOf(trigger.on),
  );
}
