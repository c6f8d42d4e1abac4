// The run without faults, against which the built-in checks compare. It is run only once one of them has a doubt.
import { fileShape } from '../faults/families.ts';
import { isFailure } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { sharedBootSeed } from '../run/schedule.ts';
import type { Extension } from '../run/setup.ts';
import type { Schedule } from '../spec/scenario.ts';
import { later, SECOND } from '../timeline/time.ts';
import { addEvent } from '../timeline/timeline.ts';
import { countHoldings, fileKey, holdingsOn, type Usual } from './leak.ts';
import { judgeStreak, QUIET_WINDOW_NS, requestCounts } from './retry-storm.ts';
import { SPIN_NS, SpinWatch } from './spin.ts';

export interface Twin {
  /** The gists of the spins and storms that happen without faults too. */
  habits: Set<string>;
  /** Absent unless it ran to its end. */
  usual?: Usual & { quietRequests: Map<string, number> };
}

export type StartTwin = (schedule: Schedule, extensions: Extension[]) => Run;

/** For the last requests to be answered, and their connections closed. */
export const SETTLING_NS = 2n * SECOND;

/** The time at which the running guest is. */
export const reachedNs = ({ state: { world } }: Run) => later(world.timeline.nowNs, world.scheduler.reachedNs);

/** Lets a world that has its outcome go on until then. */
export async function passTime(run: Run, untilNs: bigint): Promise<void> {
  const { timeline } = run.state.world;
  addEvent(timeline, untilNs, { owner: 'moment' });
  await run.overtime(() => timeline.nowNs >= untilNs);
}

/** How many requests each route carries in a window of quiet. */
export async function countQuietRequests(run: Run): Promise<Map<string, number>> {
  const before = requestCounts(run.state.world);
  await passTime(run, reachedNs(run) + QUIET_WINDOW_NS);
  return new Map(
    [...requestCounts(run.state.world)].map(([route, count]) => [route, count - (before.get(route) ?? 0)]),
  );
}

/** All the seeds of a boot have one twin: that boot, as it was rehearsed. */
function twinOf(schedule: Schedule): Schedule {
  const { seed, bootSeed: own, events } = schedule;
  const bootSeed = own === seed ? sharedBootSeed(seed) : own;
  const starts = events.filter(({ action }) => action.type === 'start' || action.type === 'clear_partition');
  return { ...schedule, bootSeed, seed: bootSeed ^ 1n, events: starts };
}

async function observe(run: Run, habits: Set<string>, waitNs: bigint): Promise<Twin> {
  await run.advance();
  if (run.outcome.end === 'stuck' || isFailure(run.outcome)) return { habits };
  const { world } = run.state;
  await passTime(run, reachedNs(run) + waitNs);
  const counts = countHoldings(world.nodes.flatMap((node) => holdingsOn(node, world)));
  const closes = (run.log?.calls ?? []).flatMap(({ family, node, paths, cwd }) =>
    family === 'close' && paths ? fileKey(node, fileShape(paths[0]!, cwd)) : [],
  );
  return { habits, usual: { counts, closed: new Set(closes), quietRequests: await countQuietRequests(run) } };
}

export class Twins {
  private readonly byBoot = new Map<string, Promise<Twin>>();

  constructor(private readonly start: StartTwin) {}

  private async run(schedule: Schedule, waitNs: bigint): Promise<Twin> {
    const habits = new Set<string>();
    // It gets the benefit of the doubt, since the host's speed varies.
    const spins = new SpinWatch(SPIN_NS / 2);
    const endless = new SpinWatch(SPIN_NS * 5);
    const noting: Extension = {
      look() {
        for (const { gist } of spins.look(run)) habits.add(gist);
        if (endless.look(run).length > 0) run.abandon({ end: 'stuck', reason: 'it spins', details: [] });
      },
      runEvent(event) {
        const alarm = event.owner === 'streak' ? judgeStreak(run.state.world, event.attempts) : undefined;
        if (alarm) habits.add(alarm.gist);
      },
    };
    const run = this.start(schedule, [noting]);
    return observe(run, habits, waitNs).finally(() => {
      for (const { gist } of spins.parked(run)) habits.add(gist);
      run.dispose();
    });
  }

  /** `waitNs` is how long after its end it is looked at. */
  of(given: Schedule, waitNs = SETTLING_NS): Promise<Twin> {
    const schedule = twinOf(given);
    const key = `${schedule.bootSeed} ${waitNs}`;
    if (!this.byBoot.has(key)) this.byBoot.set(key, this.run(schedule, waitNs));
    return this.byBoot.get(key)!;
  }
}
