// Cut links drop every packet and tell nobody.
import { requiredKey } from '../../spec/keys.ts';
import { LINKS } from '../../spec/notations.ts';
import type { Links } from '../../spec/scenario.ts';
import { drawSpan, drawWindow, NS_PER_MINUTE } from '../aim.ts';
import type { Fault } from '../fault.ts';
import { drawCut, ON_NETWORK, sendingSites } from '../on-network.ts';
import { NETWORK_CALLS } from '../sites/sites.ts';

export const activatePartition: Fault<{ links: Links }> = {
  summary: 'Cut links',
  keys: { links: requiredKey('spec', LINKS) },
  chaos: {
    partition: {
      needs: NETWORK_CALLS,
      leastPerMinute: 3,
      mostPerMinute: 20,
      draw(aim) {
        const cut = drawWindow(aim, sendingSites(aim), { type: 'activate_partition', links: drawCut(aim) });
        // Bugs show as a cut heals, and long cuts that overlap would heal only once.
        const shareNs = (2 * Math.max(aim.endNs - aim.startNs, NS_PER_MINUTE)) / aim.count;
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
