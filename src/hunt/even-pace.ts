// Writes what a seed's pace did as events, so that it can be shrunk and told as faults are.
import type { CallLog } from '../faults/call-log.ts';
import { paceOf, SLOW_START_NS, slowStartNs } from '../faults/pace.ts';
import { filterOf } from '../faults/sites/sites.ts';
import { unusedId } from '../spec/defaults.ts';
import type { EventSpec, Schedule } from '../spec/scenario.ts';
import { earlier, NEVER } from '../timeline/time.ts';

function slowCalls(schedule: Schedule): Omit<EventSpec, 'id'>[] {
  const reseeds = schedule.events.flatMap(({ action, trigger }) =>
    action.type === 'reseed' && 'atNs' in trigger ? { atNs: trigger.atNs, seed: action.seed ?? schedule.seed } : [],
  );
  const spans = schedule.seed === schedule.bootSeed ? [{ atNs: 0n, seed: schedule.seed }, ...reseeds] : reseeds;
  return spans.flatMap(({ atNs, seed }, position) =>
    [...schedule.nodes.keys()].flatMap((node) => {
      const pace = paceOf(schedule, seed, node);
      if (!pace || pace.slowness === 1) return [];
      const fromNs = slowStartNs(pace, atNs);
      const forNs = earlier(SLOW_START_NS, (spans[position + 1]?.atNs ?? NEVER) - fromNs);
      const action = { type: 'slow_cpu', node, times: pace.slowness } as const;
      return forNs > 0n ? { drawn: 'slow-cpu', trigger: { atNs: fromNs }, action, forNs } : [];
    }),
  );
}

function lags(log: CallLog): Omit<EventSpec, 'id'>[] {
  return log.calls.flatMap((call) => {
    if (call.lagNs === undefined) return [];
    const filter = filterOf(call);
    const nth = log.matching(call.node, filter).indexOf(call) + 1;
    return {
      drawn: 'slow-io',
      trigger: { on: { ...filter, node: call.node, nth, when: 'before' } },
      action: { type: 'lag', byNs: call.lagNs },
    };
  });
}

/** The same run at an even pace. `log` is of the run as it was. */
export function withPaceWrittenOut(schedule: Schedule, log: CallLog): Schedule {
  const taken = new Set(schedule.events.map(({ id }) => id));
  const written = [...slowCalls(schedule), ...lags(log)].map((event, at) => ({
    ...event,
    id: unusedId(`pace-${at + 1}`, taken),
  }));
  return { ...schedule, pace: 'even', events: [...schedule.events, ...written] };
}
