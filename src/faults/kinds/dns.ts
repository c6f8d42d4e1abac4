// The name server fails or is slow. Names in a node's /etc/hosts never reach it.
import { roughDuration } from '../../spec/duration.ts';
import { optionalKey } from '../../spec/keys.ts';
import { delay, oneOf } from '../../spec/notations.ts';
import { OPTIONAL_TARGET } from '../../spec/targets.ts';
import type { Fault } from '../fault.ts';
import { ON_NETWORK } from '../on-network.ts';

const FAILURES = ['servfail', 'nxdomain', 'timeout'] as const;
const TROUBLES = {
  failure: optionalKey('failure', oneOf('failure', FAILURES)),
  delayNs: optionalKey('delay', delay('Added to each look-up')),
};

export const dns: Fault<{ node?: number; failure?: (typeof FAILURES)[number]; delayNs?: bigint }> = {
  summary: 'Fail or delay name look-ups',
  keys: { node: OPTIONAL_TARGET, ...TROUBLES },
  needsOneOf: TROUBLES,
  ...ON_NETWORK,
  lasting: true,
  describe({ node, failure, delayNs = 0n }, names) {
    const trouble = failure ? `end in ${failure}` : `take ${roughDuration(delayNs)}`;
    return `DNS lookups${node === undefined ? '' : ` by ${names[node]}`} ${trouble}`;
  },
};
