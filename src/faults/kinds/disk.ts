// Windows of disk faults, on top of what the scenario's `filesystem` sets.
import { setDiskFaults } from '../../disk/faults.ts';
import { DISK_FAULT_KEYS } from '../../spec/conditions.ts';
import { formatLatency } from '../../spec/latency.ts';
import type { CallFamily, DiskFaults } from '../../spec/scenario.ts';
import { TARGET } from '../../spec/targets.ts';
import { drawMagnitude, drawOne } from '../../timeline/fate.ts';
import {
  type Aim,
  atMostShare,
  type ChaosDraw,
  type DrawnFault,
  drawSpan,
  drawWindow,
  NS_PER_SECOND,
  sitesFor,
  toNs,
} from '../aim.ts';
import type { Fault } from '../fault.ts';
import { drawProbability, percent } from '../probability.ts';
import { DISK_CHANGES } from '../sites/sites.ts';
import { nodeAt } from '../stage.ts';

const LONGEST_DELAY_NS = 5 * NS_PER_SECOND;
/** The room that is left on a full disk. The first fault leaves little, so that it is sure to fire. */
const MOST_ROOM_BYTES = { first: 256, later: 1 << 18 };

function describeFaults(faults: DiskFaults): string {
  const { enospcAfterBytes, fsyncLies, latency, tornWriteProbability } = faults;
  const failing = { reads: faults.eioRead, writes: faults.eioWrite, fsyncs: faults.eioFsync };
  return [
    enospcAfterBytes !== undefined && `is full after ${enospcAfterBytes} more bytes`,
    fsyncLies && `ignores ${fsyncLies === 'alternate' ? 'every other fsync' : `${percent(fsyncLies)} of fsyncs`}`,
    latency && `takes ${formatLatency(latency)} for each operation`,
    tornWriteProbability && `tears ${percent(tornWriteProbability)} of unsynced writes`,
    ...Object.entries(failing).map(([calls, share]) => share && `fails ${percent(share)} of ${calls} with EIO`),
  ]
    .filter(Boolean)
    .join(' and ');
}

function drawDisk(aim: Aim, families: CallFamily[], faults: DiskFaults): DrawnFault {
  const using = aim.nodes.filter((node) => sitesFor(aim, families, node).length > 0);
  const node = drawOne(aim.draw, using.length > 0 ? using : aim.nodes);
  return drawWindow(aim, sitesFor(aim, families, node), { type: 'disk', node, ...faults });
}

const chaos: Record<string, ChaosDraw> = {
  'disk-full': {
    needs: ['write'],
    mostPerMinute: 10,
    draw: (aim) =>
      drawDisk(aim, ['write'], {
        enospcAfterBytes: Math.floor(drawMagnitude(aim.draw, 1, MOST_ROOM_BYTES[aim.first ? 'first' : 'later'])) - 1,
      }),
  },
  'disk-error': {
    needs: ['write', 'fsync'],
    mostPerMinute: 6,
    size: {
      unit: 'probability',
      limit: (event, most) => atMostShare(event, ['eioRead', 'eioWrite', 'eioFsync'], most),
    },
    draw(aim) {
      const families = (['read', 'write', 'fsync'] as const).filter((family) => sitesFor(aim, [family]).length > 0);
      const family = drawOne(aim.draw, families.length > 0 ? families : (['write'] as const));
      const key = { read: 'eioRead', write: 'eioWrite', fsync: 'eioFsync' }[family];
      return drawDisk(aim, [family], { [key]: aim.first ? 1 : drawProbability(aim.draw, 1) });
    },
  },
  'disk-slow': {
    needs: DISK_CHANGES,
    mostPerMinute: 10,
    worth: 0.5,
    size: { unit: 'time', limit: (event) => event },
    draw(aim) {
      const highNs = drawSpan(aim, Math.min(LONGEST_DELAY_NS, aim.scenario.chaos?.atMost?.['disk-slow'] ?? Infinity));
      return drawDisk(aim, DISK_CHANGES, {
        latency: { kind: 'uniform', lowNs: toNs(highNs / 4), highNs: toNs(highNs) },
      });
    },
  },
  // No program survives a lying disk.
  'fsync-lies': {
    onlyByName: true,
    needs: ['fsync'],
    mostPerMinute: 6,
    draw: (aim) => drawDisk(aim, ['fsync'], { fsyncLies: 1 }),
  },
};

export const disk: Fault<{ node: number } & DiskFaults> = {
  summary: "Change a node's disk faults",
  keys: { node: TARGET, ...DISK_FAULT_KEYS },
  needsOneOf: DISK_FAULT_KEYS,
  chaos,
  fire(stage, action, { event }) {
    setDiskFaults(nodeAt(stage, action.node).files, event.id, action);
    return true;
  },
  heal: (stage, { node }, { event }) => setDiskFaults(nodeAt(stage, node).files, event.id, undefined),
  touched: (stage, { event }) => stage.kernel.world.nodes.some((node) => node.files.firedIds.has(event.id)),
  lasting: true,
  describe: (action, names) => `${names[action.node]}'s disk ${describeFaults(action)}`,
};
