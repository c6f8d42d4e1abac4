// Fires and heals a schedule's events.
import type { Action, EventSpec } from '../scenario/scenario.ts';
import { record, RECORD_KINDS } from '../timeline/digest.ts';
import { after, earlier, NEVER } from '../timeline/time.ts';
import { schedule } from '../timeline/timeline.ts';
import { clockEffects } from './kinds/clock.ts';
import { diskEffects } from './kinds/disk.ts';
import { networkEffects } from './kinds/network.ts';
import { endGrace, processEffects } from './kinds/process.ts';
import type { Effect, Effects, Firing, Stage } from './stage.ts';

export type FaultEvent =
  { owner: 'fault'; step: 'fire'; event: EventSpec } | { owner: 'fault'; step: 'heal' | 'endGrace'; firing: Firing };

declare module '../timeline/timeline.ts' {
  interface EventsByOwner {
    fault: FaultEvent;
  }
}

const EFFECTS: Effects<Action['type']> = {
  ...processEffects,
  ...networkEffects,
  ...clockEffects,
  ...diskEffects,
  reseed: {
    fire(stage) {
      stage.reseed();
      return true;
    },
    benign: true,
    describe: () => 'the seed takes over from the boot seed',
  },
};

export function effectOf(action: Action): Effect<Action['type']> {
  return EFFECTS[action.type] as Effect<Action['type']>;
}

function note({ kernel, faults }: Stage, kind: number, firing: Firing): void {
  record(kernel.world.digest, kernel.world.timeline.nowNs, -1, 0, kind, faults.firings.indexOf(firing));
}

export function fire(stage: Stage, event: EventSpec, socket?: object): void {
  const { timeline } = stage.kernel.world;
  const [{ action, forNs, untilNs = NEVER }, atNs] = [event, timeline.nowNs];
  if (atNs >= untilNs || (stage.faults.ceased && !effectOf(action).benign)) return;
  const firing: Firing = { event, atNs, hit: [] };
  if (!effectOf(action).fire(stage, action, firing, socket)) return;
  stage.faults.firings.push(firing);
  note(stage, RECORD_KINDS.fault, firing);
  if (forNs !== undefined)
    schedule(timeline, earlier(after(atNs, forNs), untilNs), { owner: 'fault', step: 'heal', firing });
}

export function runFaultEvent(stage: Stage, event: FaultEvent): void {
  if (event.step === 'fire') return fire(stage, event.event);
  const { firing } = event;
  if (event.step === 'endGrace') return endGrace(stage, firing);
  firing.healedNs = stage.kernel.world.timeline.nowNs;
  note(stage, RECORD_KINDS.heal, firing);
  effectOf(firing.event.action).heal?.(stage, firing.event.action, firing);
}

/** Whether guests could have noticed it. */
export function hasFired(stage: Stage, firing: Firing): boolean {
  const effect = effectOf(firing.event.action);
  return !effect.benign && (effect.touched?.(stage, firing) ?? true);
}
