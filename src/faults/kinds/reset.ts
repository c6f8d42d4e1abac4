// Something between the two ends, such as a proxy, ends their connection.
import { keyWithDefault } from '../../spec/keys.ts';
import { oneOf } from '../../spec/notations.ts';
import type { ConnectionFilter } from '../../spec/scenario.ts';
import { CONNECTION_KEYS } from '../../spec/targets.ts';
import { drawSpot, sitesFor } from '../aim.ts';
import type { Fault } from '../fault.ts';
import { describeConnections, ON_NETWORK } from '../on-network.ts';
import { NETWORK_CALLS } from '../sites/sites.ts';

const RST_SHARE = 0.6;

export const reset: Fault<{ mode: 'rst' | 'fin' } & ConnectionFilter> = {
  summary: 'End connections',
  keys: { ...CONNECTION_KEYS, mode: keyWithDefault('mode', oneOf('mode', ['rst', 'fin']), 'rst') },
  chaos: {
    reset: {
      needs: NETWORK_CALLS,
      mostPerMinute: 20,
      worth: 5,
      isBrief: true,
      size: 'none',
      draw: (aim) => ({
        spot: drawSpot(aim, sitesFor(aim, NETWORK_CALLS)),
        action: { type: 'reset', mode: aim.draw() < RST_SHARE ? 'rst' : 'fin' },
      }),
    },
  },
  ...ON_NETWORK,
  describe: (action, ...context) => `${describeConnections(action, ...context)} ends by ${action.mode.toUpperCase()}`,
};
