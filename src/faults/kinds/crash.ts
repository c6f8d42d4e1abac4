// A kill keeps the page cache and closes sockets. A power cut loses unsynced data and sends nothing.
import { keyWithDefault } from '../../spec/keys.ts';
import { oneOf } from '../../spec/notations.ts';
import { severalTargets } from '../../spec/targets.ts';
import type { Aim, DrawnFault } from '../aim.ts';
import type { Fault } from '../fault.ts';
import { drawVictim, noteHit, RESTART_SKEW, restartStillHit, withOffset } from '../on-nodes.ts';
import { DISK_CHANGES } from '../sites/sites.ts';
import { nodeAt } from '../stage.ts';

/** Of power cuts, how many may take other nodes along. */
const SHARED_CUTS = 0.3;

function drawCrash(aim: Aim, mode: 'power' | 'kill'): DrawnFault {
  const { node, ...timing } = drawVictim(aim, DISK_CHANGES);
  const share = mode === 'power' && aim.draw() < SHARED_CUTS ? aim.draw() : 0;
  const nodes = aim.nodes.filter((other) => other === node || aim.draw() < share);
  return { ...timing, action: { type: 'crash', nodes, mode } };
}

export const crash: Fault<{ nodes: number[]; mode: 'power' | 'kill'; restartSkewNs?: bigint }> = {
  summary: 'Cut the power of nodes, or kill their processes',
  keys: {
    nodes: severalTargets('Nodes that crash at once'),
    mode: keyWithDefault('mode', oneOf('mode', ['power', 'kill'], '"kill" keeps the page cache'), 'power'),
    restartSkewNs: RESTART_SKEW,
  },
  chaos: {
    kill: { mostPerMinute: 4, worth: 2, draw: (aim) => drawCrash(aim, 'kill') },
    'power-loss': { mostPerMinute: 4, worth: 2, draw: (aim) => drawCrash(aim, 'power') },
  },
  fire(stage, { nodes, mode }, firing) {
    for (const node of nodes.map((index) => nodeAt(stage, index))) {
      if (stage.stopNode(node, mode)) noteHit(firing, node);
    }
    return firing.hit.length > 0;
  },
  heal: restartStillHit,
  restarts: true,
  describe({ nodes, mode, restartSkewNs }, names) {
    const [one, several] = mode === 'power' ? ['loses power', 'lose power'] : ['is killed', 'are killed'];
    return `${nodes.map((node) => names[node]).join(' and ')} ${nodes.length > 1 ? several : one}${withOffset(restartSkewNs)}`;
  },
  simpler: (action) => (action.nodes.length > 1 ? action.nodes.map((node) => ({ ...action, nodes: [node] })) : []),
};
