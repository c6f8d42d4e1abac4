// One call falls behind: its thread is kept waiting, or a message to another node is slow on its way.
import { rounderAndSmaller } from '../../base/numbers.ts';
import { holdBack } from '../../kernel/scheduling/hold-back.ts';
import { roughDuration } from '../../spec/duration.ts';
import { requiredKey } from '../../spec/keys.ts';
import { positiveDelay } from '../../spec/notations.ts';
import type { CallFamily } from '../../spec/scenario.ts';
import { drawMagnitude } from '../../timeline/fate.ts';
import { MICROSECOND } from '../../timeline/time.ts';
import { atMostNs, drawSpot, sitesFor, toNs } from '../aim.ts';
import type { CallFilter } from '../families.ts';
import type { Fault } from '../fault.ts';
import { DISK_CHANGES } from '../sites/sites.ts';

const LAGGARDS: CallFamily[] = [...DISK_CHANGES, 'open', 'read', 'stat', 'metadata', 'job', 'start', 'connect', 'send'];
/** All of a run's together stay well under a test's usual timeout of 5 s. */
const DRAWN_NS = { least: 2e6, most: 400e6 };

/** Files and loopback. Slow jobs are `slow-cpu`'s, and slow links `latency`'s. */
const isLocal = (node: number, { call, peer = node }: CallFilter) =>
  call !== 'job' && call !== 'connect' && peer === node;

export const lag: Fault<{ byNs: bigint }> = {
  summary: 'Make the anchoring call slow',
  keys: { byNs: requiredKey('by', positiveDelay('How much longer it takes')) },
  chaos: {
    'slow-io': {
      needs: LAGGARDS,
      fits: isLocal,
      mostPerMinute: 4,
      onlyByName: true,
      isHealthy: true,
      size: { unit: 'time', limit: (event, most) => atMostNs(event, 'byNs', most) },
      draw(aim) {
        const byNs = toNs(drawMagnitude(aim.draw, DRAWN_NS.least * (aim.first ? 10 : 1), DRAWN_NS.most));
        return {
          spot: drawSpot(
            { ...aim, first: true },
            sitesFor(aim, LAGGARDS).filter(({ node, filter }) => isLocal(node, filter)),
            'before',
          ),
          action: { type: 'lag', byNs },
        };
      },
    },
  },
  fire({ kernel: { world } }, { byNs }, { event: { trigger } }, socket) {
    if (world.scheduler.lagNs === undefined) return false;
    holdBack(world, byNs, 'on' in trigger && trigger.on.call === 'send' ? socket : undefined);
    return true;
  },
  isOfCall: true,
  describe: ({ byNs }) => `took ${roughDuration(byNs)}`,
  simpler: (action) => rounderAndSmaller(action.byNs, 100n * MICROSECOND).map((byNs) => ({ ...action, byNs })),
};
