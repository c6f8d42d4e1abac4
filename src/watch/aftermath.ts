// Once a run has ended well: lets the healed world go on for as long as a leak or a multiplied load stays in doubt.
import { faultOf } from '../faults/kinds/index.ts';
import type { Run } from '../run/run.ts';
import { later, MINUTE, SECOND } from '../timeline/time.ts';
import { type Alarm, faultsIn, isOn } from './alarm.ts';
import { doubtfulAmong, holdingsOn, leakAlarm, surplusAmong, type Usual } from './leak.ts';
import { judgeQuietRate, reconnectedRoutes, routeOf } from './retry-storm.ts';
import { countQuietRequests, passTime, reachedNs, SETTLING_NS, type Twin } from './twin.ts';

/** Past the usual idle timeouts, and then past Node's five minutes for a request. */
const WAITS_NS = [SETTLING_NS, 15n * SECOND, 70n * SECOND, 6n * MINUTE];

/** Undefined if some fault never heals. */
function healedNs(run: Run): bigint | undefined {
  const lasts = faultsIn(run).some(
    ({ event }) =>
      event.forNs === undefined && faultOf(event.action).lasting && event.action.type !== 'activate_partition',
  );
  const isCut = [...run.state.world.network.faults.keys()].some(
    (id) => run.schedule.events.find((event) => event.id === id)?.forNs === undefined,
  );
  const pending = run.state.world.timeline.heap.filter(({ event }) => event.owner === 'fault' && event.step === 'heal');
  return lasts || isCut ? undefined : pending.reduce((lastNs, { atNs }) => later(lastNs, atNs), reachedNs(run));
}

type TwinAfter = (waitNs?: bigint) => Promise<Twin>;

async function findLeaks(run: Run, usual: Usual, fromNs: bigint, twin: TwinAfter): Promise<Alarm[]> {
  const { world } = run.state;
  const look = () =>
    world.nodes
      .map((node) => holdingsOn(node, world))
      .map((holdings) => ({ holdings, surplus: surplusAmong(holdings, usual) }));
  let found = look();
  for (const waitNs of WAITS_NS) {
    const doubted = new Set(found.flatMap(({ surplus }) => surplus.map(({ identity }) => identity)));
    if (doubted.size === 0) return [];
    await passTime(run, fromNs + waitNs);
    found = look().map(({ holdings, surplus }) => ({
      holdings,
      surplus: surplus.filter(({ identity }) => doubted.has(identity)),
    }));
  }
  if (found.every(({ surplus }) => surplus.length === 0)) return [];
  // What time alone makes it open is no leak.
  const { usual: usualLater } = await twin(WAITS_NS.at(-1));
  const faultsNs = faultsIn(run).map(({ atNs }) => atNs);
  return found.flatMap(({ holdings, surplus }) => {
    const stillSurplus = new Set(usualLater && surplusAmong(holdings, usualLater));
    const leaked = surplus.filter((holding) => stillSurplus.has(holding));
    return leaked.length > 0 ? leakAlarm(leaked, holdings, usual, reachedNs(run), faultsNs) : [];
  });
}

async function findMultiplied(run: Run, usual: Map<string, number>, fromNs: bigint): Promise<Alarm[]> {
  let alarms = reconnectedRoutes(run).flatMap((attempts) =>
    usual.get(routeOf(attempts)) ? { attempts, alarm: undefined as Alarm | undefined } : [],
  );
  // A backlog takes a while to work off.
  for (const waitNs of WAITS_NS) {
    if (alarms.length === 0) return [];
    await passTime(run, later(fromNs + waitNs, reachedNs(run) + 1n));
    const counts = await countQuietRequests(run);
    alarms = alarms.flatMap(({ attempts }) => {
      const alarm = judgeQuietRate(
        run.state.world,
        attempts,
        counts.get(routeOf(attempts)) ?? 0,
        usual.get(routeOf(attempts))!,
      );
      return alarm ? { attempts, alarm } : [];
    });
  }
  return alarms.flatMap(({ alarm }) => alarm ?? []);
}

export async function judgeAftermath(run: Run, twin: TwinAfter): Promise<Alarm[]> {
  const { world } = run.state;
  const mayLeak = isOn(run, 'leak') && world.nodes.some((node) => doubtfulAmong(holdingsOn(node, world)).length > 0);
  const mayMultiply = isOn(run, 'retry_storm') && reconnectedRoutes(run).length > 0;
  const fromNs = healedNs(run);
  const { usual } = (mayLeak || mayMultiply) && fromNs !== undefined ? await twin() : {};
  if (!usual || fromNs === undefined) return [];
  const multiplied = mayMultiply ? await findMultiplied(run, usual.quietRequests, fromNs) : [];
  return [...(mayLeak ? await findLeaks(run, usual, later(fromNs, reachedNs(run)), twin) : []), ...multiplied];
}
