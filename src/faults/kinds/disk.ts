// Windows of disk faults, on top of what the scenario's `filesystem` sets.
import { setDiskFaults } from '../../disk/file-system.ts';
import { formatLatency } from '../../scenario/latency-spec.ts';
import type { CallFamily, DiskFaults } from '../../scenario/scenario.ts';
import { drawMagnitude, drawOne } from '../../timeline/fate.ts';
import { type Aim, type ChaosDraw, type DrawnFault, drawSpan, drawWindow, sitesFor, toNs } from '../aim.ts';
import { DISK_CHANGES } from '../profile.ts';
import type { Effects, Stage } from '../stage.ts';
import { drawProbability, percent } from './probability.ts';

const filesOf = (stage: Stage, node: number) => stage.kernel.world.nodes[node]!.files;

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

export const diskEffects: Effects<'disk'> = {
  disk: {
    fire(stage, action, { event }) {
      setDiskFaults(filesOf(stage, action.node), event.id, action);
      return true;
    },
    heal: (stage, { node }, { event }) => setDiskFaults(filesOf(stage, node), event.id, undefined),
    touched: (stage, { event }) => stage.kernel.world.nodes.some((node) => node.files.firedIds.has(event.id)),
    describe: (action, names) => `${names[action.node]}'s disk ${describeFaults(action)}`,
  },
};

function drawDisk(aim: Aim, families: CallFamily[], faults: DiskFaults): DrawnFault {
  const using = aim.nodes.filter((node) => sitesFor(aim, families, node).length > 0);
  const node = drawOne(aim.draw, using.length > 0 ? using : aim.nodes);
  return drawWindow(aim, sitesFor(aim, families, node), { type: 'disk', node, ...faults });
}

export const diskChaos = {
  'disk-full': {
    needs: ['write'],
    mostPerMinute: 10,
    draw: (aim) =>
      drawDisk(aim, ['write'], {
        enospcAfterBytes: Math.floor(drawMagnitude(aim.draw, 1, aim.first ? 256 : 1 << 18)) - 1,
      }),
  },
  'disk-error': {
    needs: ['write', 'fsync'],
    mostPerMinute: 6,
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
    draw(aim) {
      const highNs = drawSpan(aim, 5e9);
      return drawDisk(aim, DISK_CHANGES, {
        latency: { kind: 'uniform', lowNs: toNs(highNs / 4), highNs: toNs(highNs) },
      });
    },
  },
  'fsync-lies': { needs: ['fsync'], mostPerMinute: 6, draw: (aim) => drawDisk(aim, ['fsync'], { fsyncLies: 1 }) },
} satisfies Record<string, ChaosDraw>;
