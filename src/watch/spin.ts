// A process stays busy without progress. How much it computes only the host can tell, so this looks by the host's clock.
import { type Process, type Space, spacesOf } from '../kernel/process/process.ts';
import { nameOnNode } from '../kernel/waiting.ts';
import type { Run } from '../run/run.ts';
import { roughDuration } from '../spec/duration.ts';
import { later } from '../timeline/time.ts';
import { type Alarm, isNode } from './alarm.ts';

const LOOK_MS = 200;
/** Of CPU time, on the host or in calls. */
export const SPIN_NS = 3e9;
/** Other programs than Node are busy for seconds by design: Java compiles, and MySQL times its clocks. */
const SHARE_FOR_OTHERS = 1 / 5;
/** A loop may answer a request now and then between its turns. */
const STRAY_TRANSFERS = { inALook: 2, callsForEach: 2000 };

interface Reading {
  atNs: number;
  hostNs: number;
  cpuNs: number;
  transfers: number;
  busyNs: number;
  sinceNs: bigint;
}

function alarmAbout(process: Process, sinceNs: bigint, atNs: bigint): Alarm {
  const { node, pid, transferredNs } = process;
  const message = `${nameOnNode(process)} stays busy and gets nothing done`;
  const details = [`it last used a file or a socket at ${roughDuration(transferredNs)}`];
  return {
    check: 'spin',
    node,
    message,
    gist: message,
    sinceNs,
    details,
    suspect: { node: node.index, pid, atNs, doing: 'spinning' },
  };
}

export class SpinWatch {
  private readings = new Map<number, Reading>();
  private lookedMs = performance.now();

  constructor(private readonly limitNs: number) {}

  private read(run: Run, { id, owner }: Space): Reading {
    const { timeline, scheduler } = run.state.world;
    const nowNs = later(timeline.nowNs, scheduler.reachedNs);
    const { transfers } = owner;
    const now = {
      atNs: Number(nowNs),
      hostNs: run.guests.processOf(id).cpuNs(),
      cpuNs: Number(owner.cpuNs),
      transfers,
      busyNs: 0,
      sinceNs: nowNs,
    };
    const last = this.readings.get(id);
    if (!last) return now;
    const callsNs = now.cpuNs - last.cpuNs;
    const spentNs = Math.max(now.hostNs - last.hostNs, callsNs);
    const mostTransfers = STRAY_TRANSFERS.inALook + callsNs / 1e3 / STRAY_TRANSFERS.callsForEach;
    const isBusy = 2 * spentNs >= now.atNs - last.atNs && transfers - last.transfers <= mostTransfers;
    return isBusy
      ? { ...now, busyNs: last.busyNs + spentNs * (isNode(owner) ? 1 : SHARE_FOR_OTHERS), sinceNs: last.sinceNs }
      : now;
  }

  /** A loop that changes nothing is parked, and costs the host nothing. */
  parked(run: Run): Alarm[] {
    const { nodes, timeline } = run.state.world;
    return nodes.flatMap((node) =>
      [...spacesOf(node)].flatMap(({ owner, threads, parkedUntilNs }) => {
        const { spinsSinceNs = 0n } = threads.get(owner.pid) ?? {};
        const isSpinning =
          spinsSinceNs > owner.transferredNs &&
          parkedUntilNs >= timeline.nowNs &&
          timeline.nowNs - spinsSinceNs > this.limitNs;
        return isSpinning ? alarmAbout(owner, spinsSinceNs, spinsSinceNs) : [];
      }),
    );
  }

  look(run: Run): Alarm[] {
    if (performance.now() - this.lookedMs < LOOK_MS) return [];
    this.lookedMs = performance.now();
    const spaces = run.state.world.nodes.flatMap((node) => [...spacesOf(node)]);
    this.readings = new Map(spaces.map((space) => [space.id, this.read(run, space)]));
    const busy = spaces.flatMap(({ id, owner }) => {
      const { busyNs, sinceNs, atNs } = this.readings.get(id)!;
      return busyNs > this.limitNs ? alarmAbout(owner, sinceNs, BigInt(atNs)) : [];
    });
    return [...busy, ...this.parked(run)];
  }
}
