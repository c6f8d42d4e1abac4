// The date and the time zone in which a run takes place.
import { stepClock, wallNs } from '../../clock/clock.ts';
import { changeClock } from '../../kernel/timers/change-clock.ts';
import { requiredKey } from '../../spec/keys.ts';
import { scalar, textSchema } from '../../spec/notations.ts';
import { formatStartTime, parseStartTime } from '../../spec/start-time.ts';
import { MILLISECOND } from '../../timeline/time.ts';
import { drawCalendar } from '../awkward-dates.ts';
import type { Fault } from '../fault.ts';
import { parseTimeZone } from '../time-zones.ts';

export const setDate: Fault<{ toNs: bigint }> = {
  summary: 'Set every wall clock, which keeps its skew',
  keys: { toNs: requiredKey('to', scalar(textSchema('An ISO date'), parseStartTime, formatStartTime)) },
  chaos: {
    calendar: {
      mostPerMinute: 0,
      // It outlives certificates.
      onlyByName: true,
      isHealthy: true,
      worth: 0,
      size: { unit: 'time', limit: (event) => event },
      open: drawCalendar,
    },
  },
  fire({ kernel }, { toNs }) {
    for (const node of kernel.world.nodes) {
      changeClock(kernel, node, (clock, nowNs) => {
        const wholeNs = (wallNs(clock, nowNs) / MILLISECOND) * MILLISECOND;
        stepClock(clock, nowNs, toNs + node.spec.skewNs - wholeNs);
      });
    }
    return true;
  },
  describe: ({ toNs }) => `the date is ${formatStartTime(toNs)}`,
};

export const setZone: Fault<{ zone: string }> = {
  summary: 'Set the time zone of nodes that start from now on, unless they have a TZ',
  keys: { zone: requiredKey('zone', scalar(textSchema('Such as "Europe/Berlin"'), parseTimeZone)) },
  fire({ kernel }, { zone }) {
    kernel.world.timeZone = zone;
    return true;
  },
  describe: ({ zone }) => `the time zone is ${zone}`,
};
