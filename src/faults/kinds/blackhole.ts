// As after a NAT has forgotten them, connections go silent while new ones work.
import type { ConnectionFilter } from '../../spec/scenario.ts';
import { CONNECTION_KEYS } from '../../spec/targets.ts';
import { drawSpot, sitesFor } from '../aim.ts';
import type { Fault } from '../fault.ts';
import { describeConnections, ON_NETWORK } from '../on-network.ts';
import { NETWORK_CALLS } from '../sites/sites.ts';

export const blackhole: Fault<ConnectionFilter> = {
  summary: 'Silence existing connections for good',
  keys: CONNECTION_KEYS,
  chaos: {
    blackhole: {
      needs: NETWORK_CALLS,
      mostPerMinute: 6,
      size: 'none',
      draw: (aim) => ({ spot: drawSpot(aim, sitesFor(aim, NETWORK_CALLS)), action: { type: 'blackhole' } }),
    },
  },
  ...ON_NETWORK,
  describe: (action, ...context) => `${describeConnections(action, ...context)} goes silent`,
};
