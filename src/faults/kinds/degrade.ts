// Slow, lossy or narrow links. TCP stalls and retransmits; UDP drops, repeats and reorders.
import { LINK_QUALITY_KEYS } from '../../spec/conditions.ts';
import { roughDuration } from '../../spec/duration.ts';
import { optionalKey } from '../../spec/keys.ts';
import { formatLatency } from '../../spec/latency.ts';
import { delay, LINKS } from '../../spec/notations.ts';
import type { EventSpec, LinkQuality, Links } from '../../spec/scenario.ts';
import { earlier } from '../../timeline/time.ts';
import { type Aim, atMostNs, atMostShare, drawSpan, drawWindow, NS_PER_SECOND, toNs } from '../aim.ts';
import { drawCut } from '../cuts.ts';
import type { Fault } from '../fault.ts';
import { ON_NETWORK, onLinks, sendingSites } from '../on-network.ts';
import { drawProbability, percent } from '../probability.ts';
import { NETWORK_CALLS } from '../sites/sites.ts';

const LONGEST_DELAY_NS = 4 * NS_PER_SECOND;
const HIGHEST_LOSS = 0.7;
const TROUBLES = {
  ...LINK_QUALITY_KEYS,
  jitterNs: optionalKey('jitter', delay('The most extra delay for each packet')),
};

const someLinks = (aim: Aim) => (aim.first || aim.draw() < 0.5 ? {} : { links: drawCut(aim) });

function limitDelay(event: EventSpec, most: number): EventSpec {
  const { action } = event;
  if (action.type !== 'degrade' || action.latency?.kind !== 'fixed') return event;
  const delayNs = earlier(action.latency.delayNs, BigInt(most));
  return atMostNs(
    { ...event, action: { ...action, latency: { kind: 'fixed', delayNs } } },
    'jitterNs',
    most - Number(delayNs),
  );
}

export const degrade: Fault<{ links?: Links; jitterNs?: bigint } & LinkQuality> = {
  summary: 'Make links slow or lossy',
  keys: { links: optionalKey('links', LINKS), ...TROUBLES },
  needsOneOf: TROUBLES,
  chaos: {
    latency: {
      needs: NETWORK_CALLS,
      mostPerMinute: 12,
      worth: 0.7,
      size: { unit: 'time', limit: limitDelay },
      draw(aim) {
        const delayNs = drawSpan(aim, LONGEST_DELAY_NS);
        const jitter = aim.draw() < 0.5 ? { jitterNs: toNs(delayNs * aim.draw()) } : {};
        const latency = { kind: 'fixed', delayNs: toNs(delayNs) } as const;
        return drawWindow(aim, sendingSites(aim), { type: 'degrade', ...someLinks(aim), latency, ...jitter });
      },
    },
    loss: {
      needs: NETWORK_CALLS,
      mostPerMinute: 12,
      worth: 0.3,
      size: { unit: 'probability', limit: (event, most) => atMostShare(event, ['loss'], most) },
      draw: (aim) =>
        drawWindow(aim, sendingSites(aim), {
          type: 'degrade',
          ...someLinks(aim),
          loss: aim.first ? 0.5 : drawProbability(aim.draw, HIGHEST_LOSS),
        }),
    },
  },
  ...ON_NETWORK,
  lasting: true,
  describe({ links, latency, jitterNs, loss, bandwidthBytesPerSecond }) {
    const troubles = [
      latency && `a latency of ${latency.kind === 'fixed' ? roughDuration(latency.delayNs) : formatLatency(latency)}`,
      jitterNs && `up to ${roughDuration(jitterNs)} of jitter`,
      loss && `${percent(loss)} loss`,
      bandwidthBytesPerSecond && `a limit of ${bandwidthBytesPerSecond} bytes a second`,
    ];
    return `traffic${onLinks(links)} meets ${troubles.filter(Boolean).join(' and ')}`;
  },
  simpler: ({ jitterNs, ...steady }) => (jitterNs !== undefined && (steady.latency || steady.loss) ? [steady] : []),
};
