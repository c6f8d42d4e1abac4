// Faults of links and connections. The network model carries them out.
import { applyNetworkAction, healNetworkAction, type NetworkAction } from '../../net/faults.ts';
import { roughDuration } from '../../scenario/duration.ts';
import { formatLatency } from '../../scenario/latency-spec.ts';
import { parseLinks } from '../../scenario/links.ts';
import type { ConnectionFilter, Links } from '../../scenario/scenario.ts';
import { drawInteger, drawOne } from '../../timeline/fate.ts';
import { type Aim, type ChaosDraw, drawSpan, drawSpot, drawWindow, sitesFor, toNs } from '../aim.ts';
import { NETWORK_CALLS } from '../profile.ts';
import type { Effects, Firing, Stage } from '../stage.ts';
import { drawProbability, percent } from './probability.ts';

const LONGEST_DELAY_NS = 4e9;

const onNetwork = {
  fire({ kernel }: Stage, action: NetworkAction, { event }: Firing, socket?: object): boolean {
    applyNetworkAction(kernel.world.network, event.id, action, socket);
    return true;
  },
  heal: ({ kernel }: Stage, _: NetworkAction, { event }: Firing) => healNetworkAction(kernel.world.network, event.id),
  touched: ({ kernel }: Stage, { event }: Firing) => kernel.world.network.firedIds.has(event.id),
};

const onLinks = (links?: Links) => (links ? ` on ${links.spec}` : '');

function connections({ node, port }: ConnectionFilter, names: string[], onSocket: boolean): string {
  if (onSocket && node === undefined && port === undefined) return 'that connection';
  return `every connection${node === undefined ? '' : ` of ${names[node]}`}${port === undefined ? '' : ` on port ${port}`}`;
}

export const networkEffects: Effects<NetworkAction['type']> = {
  activate_partition: { ...onNetwork, describe: ({ links }) => `the network is cut at ${links.spec}` },
  clear_partition: { ...onNetwork, benign: true, describe: () => 'partitions heal' },
  degrade: {
    ...onNetwork,
    describe({ links, latency, jitterNs, loss, bandwidthBytesPerSecond }) {
      const troubles = [
        latency && `a latency of ${latency.kind === 'fixed' ? roughDuration(latency.delayNs) : formatLatency(latency)}`,
        jitterNs && `up to ${roughDuration(jitterNs)} of jitter`,
        loss && `${percent(loss)} loss`,
        bandwidthBytesPerSecond && `a limit of ${bandwidthBytesPerSecond} bytes a second`,
      ];
      return `traffic${onLinks(links)} meets ${troubles.filter(Boolean).join(' and ')}`;
    },
  },
  split: { ...onNetwork, describe: ({ links }) => `TCP writes${onLinks(links)} arrive cut up or joined` },
  reset: {
    ...onNetwork,
    describe: (action, ...context) => `${connections(action, ...context)} ends by ${action.mode.toUpperCase()}`,
  },
  blackhole: { ...onNetwork, describe: (action, ...context) => `${connections(action, ...context)} goes silent` },
  dns: {
    ...onNetwork,
    describe: ({ node, failure, delayNs }, names) =>
      `DNS lookups${node === undefined ? '' : ` by ${names[node]}`} ${failure ? `end in ${failure}` : `take ${roughDuration(delayNs ?? 0n)}`}`,
  },
};

const sendingSites = (aim: Aim) => sitesFor(aim, ['connect', 'send']);

/** One node alone, or two random sides; both ways, or one. */
function drawCut({ draw, scenario: { nodes } }: Aim): Links {
  const names = nodes.map((node) => node.name);
  if (names.length === 1) return parseLinks(`${names[0]}>${names[0]}`, nodes);
  const order = names.map((name) => ({ name, rank: draw() })).sort((a, b) => a.rank - b.rank);
  const size = draw() < 0.5 ? 1 : 1 + drawInteger(draw, names.length - 1);
  const [few, rest] = [order.slice(0, size), order.slice(size)].map((side) => side.map(({ name }) => name).join('+'));
  return parseLinks(drawOne(draw, [`${few}|${rest}`, `${few}|${rest}`, `${few}>${rest}`, `${rest}>${few}`]), nodes);
}

const someLinks = (aim: Aim) => (aim.first || aim.draw() < 0.5 ? {} : { links: drawCut(aim) });

export const networkChaos = {
  latency: {
    needs: NETWORK_CALLS,
    mostPerMinute: 12,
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
    draw: (aim) =>
      drawWindow(aim, sendingSites(aim), {
        type: 'degrade',
        ...someLinks(aim),
        loss: aim.first ? 0.5 : drawProbability(aim.draw, 0.7),
      }),
  },
  split: {
    needs: ['send'],
    mostPerMinute: 12,
    draw: (aim) => drawWindow(aim, sitesFor(aim, ['send']), { type: 'split' }),
  },
  partition: {
    needs: NETWORK_CALLS,
    leastPerMinute: 3,
    mostPerMinute: 20,
    draw(aim) {
      const cut = drawWindow(aim, sendingSites(aim), { type: 'activate_partition', links: drawCut(aim) });
      // Bugs show as a cut heals, and long cuts that overlap would heal only once.
      const shareNs = (2 * Math.max(aim.endNs - aim.startNs, 60e9)) / aim.count;
      return { ...cut, forNs: cut.forNs! > shareNs ? drawSpan(aim, shareNs) : cut.forNs };
    },
  },
  reset: {
    needs: NETWORK_CALLS,
    mostPerMinute: 20,
    draw: (aim) => ({
      spot: drawSpot(aim, sitesFor(aim, NETWORK_CALLS)),
      action: { type: 'reset', mode: aim.draw() < 0.6 ? 'rst' : 'fin' },
    }),
  },
  blackhole: {
    needs: NETWORK_CALLS,
    mostPerMinute: 6,
    draw: (aim) => ({ spot: drawSpot(aim, sitesFor(aim, NETWORK_CALLS)), action: { type: 'blackhole' } }),
  },
} satisfies Record<string, ChaosDraw>;
