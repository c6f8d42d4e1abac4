import { runCommand, succeeded } from '../../test/support/command.ts';
import { findProgram } from '../../test/support/needs.ts';
import { commandNode } from '../../test/support/nodes.ts';
import { type Run, weftExec, weftRun, writeScenario } from '../../test/support/weft.ts';
import { brokerMemory } from '../broker-memory.ts';
import { expectOutput, guest, PATIENT } from '../guest.ts';
import { type Figure, type Row, speedUp } from '../row.ts';

const TICKS_PER_SECOND = 10;
const FAKETIME_RATE = 1000;

async function heartbeats(nodeCount: number, rounds: number): Promise<Run> {
  const peers = Array.from({ length: nodeCount - 1 }, (_, index) => `peer${index}`);
  const leader = commandNode('leader', guest('leader.cjs', rounds, ...peers), { workload: true });
  const nodes = [leader, ...peers.map((peer) => commandNode(peer, guest('peer.cjs')))];
  const run = succeeded(await weftRun(writeScenario({ nodes, until: '30d' }), PATIENT));
  expectOutput(run.log('leader'), rounds * peers.length);
  return run;
}

/** A short run is subtracted, which leaves out the cost of starting the nodes. */
async function microsecondsPerPing(nodeCount: number, pings: number): Promise<number> {
  const rounds = Math.ceil(pings / (nodeCount - 1));
  const short = await heartbeats(nodeCount, 1);
  const long = await heartbeats(nodeCount, 1 + rounds);
  return ((long.wallMs - short.wallMs) * 1000) / (rounds * (nodeCount - 1));
}

function tickDetail(stdout: string, durationSeconds: number): string {
  return `${stdout.trim()} of ${durationSeconds * TICKS_PER_SECOND} ticks`;
}

async function underFaketime(): Promise<Figure[]> {
  if (!findProgram('faketime')) return [];
  const durationSeconds = 2 * FAKETIME_RATE;
  const through = ['faketime', '-f', `+0 x${FAKETIME_RATE}`];
  const { wallMs, stdout } = succeeded(await runCommand(guest('ticker.cjs', durationSeconds), { through }));
  const figure = speedUp(wallMs, durationSeconds * 1000, 'real time');
  return [{ ...figure, label: 'libfaketime', detail: tickDetail(stdout, durationSeconds) }];
}

export const timeRows: Row[] = [
  {
    name: 'heartbeats',
    work: (size) => `five nodes with 100 ms UDP heartbeats for ${size} virtual minutes`,
    smallSize: 6,
    target: 'at least 500x',
    async measure(minutes) {
      const { wallMs } = await heartbeats(5, minutes * 60 * TICKS_PER_SECOND);
      return [speedUp(wallMs, minutes * 60_000, 'real time')];
    },
  },
  {
    name: 'timer',
    work: (size) => `a 100 ms timer for ${size / 3600} virtual hours`,
    // The large size is one day.
    smallSize: 8640,
    target: 'at least 20000x, with every tick',
    async measure(durationSeconds) {
      const { wallMs, stdout } = succeeded(await weftExec(guest('ticker.cjs', durationSeconds), PATIENT));
      const figure = speedUp(wallMs, durationSeconds * 1000, 'real time');
      return [
        { ...figure, detail: `${figure.detail}; ${tickDetail(stdout, durationSeconds)}` },
        ...(await underFaketime()),
      ];
    },
  },
  {
    name: 'nodes',
    work: (size) => `cost of each of ${size} pings with 100 nodes`,
    smallSize: 50_000,
    target: 'at most 1.5x',
    async measure(pings) {
      const manyUs = await microsecondsPerPing(100, pings);
      const fewUs = await microsecondsPerPing(5, pings);
      const detail = `${manyUs.toFixed(1)} µs; with 5 nodes ${fewUs.toFixed(1)} µs`;
      return [{ value: manyUs / fewUs, unit: 'x', detail }];
    },
  },
  {
    name: 'soak',
    work: (size) => `the broker's memory over ${size} virtual hours of heartbeats`,
    smallSize: 1,
    target: 'under 200 MB',
    measure: async (hours) => brokerMemory(await heartbeats(5, hours * 3600 * TICKS_PER_SECOND)),
  },
];
