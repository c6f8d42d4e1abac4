// Cut links drop every packet and tell nobody.
import { requiredKey } from '../../spec/keys.ts';
import { LINKS } from '../../spec/notations.ts';
import type { Links } from '../../spec/scenario.ts';
import { drawMagnitude, drawOne } from '../../timeline/fate.ts';
import { type Aim, drawSpan, drawWindow, NS_PER_MINUTE, NS_PER_SECOND } from '../aim.ts';
import { drawCut } from '../cuts.ts';
import type { Fault } from '../fault.ts';
import { ON_NETWORK, sendingSites } from '../on-network.ts';
import { NETWORK_CALLS } from '../sites/sites.ts';

const OUTLASTING_SHARE = 0.5;
/** Where elections and leases usually time out. A program that counts ticks of a short timer shows no such wait. */
const USUAL_TIMEOUTS_NS = [1, 3, 10].map((seconds) => seconds * NS_PER_SECOND);

/** From a little less than a timeout to a few times as long. */
function drawOutlasting({ draw, profile }: Aim): number {
  const seenNs = profile.timeoutsNs.filter(
    (timeoutNs) => timeoutNs >= NS_PER_SECOND / 10 && timeoutNs <= NS_PER_MINUTE,
  );
  return drawOne(draw, seenNs.length > 0 && draw() < 0.5 ? seenNs : USUAL_TIMEOUTS_NS) * drawMagnitude(draw, 0.8, 4);
}

export const activatePartition: Fault<{ links: Links }> = {
  summary: 'Cut links',
  keys: { links: requiredKey('spec', LINKS) },
  chaos: {
    partition: {
      needs: NETWORK_CALLS,
      leastPerMinute: 3,
      mostPerMinute: 20,
      worth: 2,
      draw(aim) {
        const cut = drawWindow(aim, sendingSites(aim), { type: 'activate_partition', links: drawCut(aim) });
        // Bugs show as a cut heals, and long cuts that overlap would heal only once.
        const shareNs = (2 * Math.max(aim.endNs - aim.startNs, NS_PER_MINUTE)) / aim.count;
        if (aim.draw() < OUTLASTING_SHARE) return { ...cut, forNs: Math.min(shareNs, drawOutlasting(aim)) };
        return { ...cut, forNs: cut.forNs! > shareNs ? drawSpan(aim, shareNs) : cut.forNs };
      },
    },
  },
  ...ON_NETWORK,
  lasting: true,
  describe: ({ links }) => `the network is cut at ${links.spec}`,
};

export const clearPartition: Fault<object> = {
  summary: 'Heal every partition',
  keys: {},
  ...ON_NETWORK,
  benign: true,
  describe: () => 'partitions heal',
};
