// TCP keeps no boundaries between writes, though on a quiet link it seems to.
import { optionalKey } from '../../spec/keys.ts';
import { LINKS } from '../../spec/notations.ts';
import type { Links } from '../../spec/scenario.ts';
import { drawWindow, sitesFor } from '../aim.ts';
import type { Fault } from '../fault.ts';
import { ON_NETWORK, onLinks } from '../on-network.ts';

export const split: Fault<{ links?: Links }> = {
  summary: 'Split and join TCP writes',
  keys: { links: optionalKey('links', LINKS) },
  chaos: {
    split: {
      needs: ['send'],
      mostPerMinute: 12,
      worth: 0.5,
      draw: (aim) => drawWindow(aim, sitesFor(aim, ['send']), { type: 'split' }),
    },
  },
  ...ON_NETWORK,
  lasting: true,
  describe: ({ links }) => `TCP writes${onLinks(links)} arrive cut up or joined`,
};
