// The hunt's end of the queue: it hands out trials and tallies what comes back.
import { setTimeout as sleep } from 'node:timers/promises';
import { nodeCrypto } from '../base/builtins.ts';
import { ifDefined } from '../base/defined.ts';
import { WeftError } from '../base/errors.ts';
import { hashFile } from '../host/storage/hash.ts';
import type { WorkEnd } from '../hunt/crew.ts';
import { Job } from '../hunt/job.ts';
import { SHARED_OPTIONS } from '../hunt/options.ts';
import { Planner } from '../hunt/planner.ts';
import type { Search } from '../hunt/search.ts';
import { formatStartTime } from '../spec/start-time.ts';
import { announce, renew, withdraw } from './board.ts';
import { connect, type Connection, disconnect } from './connection.ts';
import type { Announcement } from './format.ts';
import { hashEnvironment, surveyProject } from './identity.ts';
import { readSeedReport, writeTrial } from './messages.ts';
import { OutstandingSeeds } from './outstanding.ts';

const POLL_MS = 100;
const PATIENCE_MS = 5000;

export interface QueuedHunt {
  url: string;
  scenarioPath: string;
  options: object;
}

async function describeHunt({ plan }: Search, hunt: QueuedHunt, id: string): Promise<Announcement> {
  const { startTimeNs } = plan.scenario;
  // "now" must be the same moment everywhere.
  const startTime = startTimeNs === undefined ? undefined : formatStartTime(startTimeNs);
  const shared = Object.entries({ ...hunt.options, startTime }).filter(([name]) => SHARED_OPTIONS.includes(name));
  return {
    scenarioPath: hunt.scenarioPath,
    scenarioHash: hashFile(hunt.scenarioPath),
    environmentHash: hashEnvironment(plan, id),
    survey: await surveyProject(plan),
    options: Object.fromEntries(shared.map(([name, value]) => [name, ifDefined(value, String)])),
    firstSeed: `${plan.firstSeed}`,
    midnightMs: plan.midnightMs,
  };
}

async function collect(connection: Connection, search: Search, id: string): Promise<WorkEnd> {
  const { bull, options } = connection;
  const queue = new bull.Queue(id, options);
  const events = new bull.QueueEvents(id, { ...options, lastEventId: '0' });
  const { plan } = search;
  const planner = new Planner(plan, search.tally, search.lastSeed);
  const outstanding = new OutstandingSeeds(planner);
  // A rehearsal is too large for the queue, so the hunt has one of its own.
  const rehearser = planner.isGuided ? new Job(plan, () => {}) : undefined;
  const startMs = performance.now();
  let problem: Error | undefined;
  const fail = (error: unknown) => void (problem ??= error as Error);
  function post(): void {
    for (const trial of outstanding.due()) {
      queue
        .add('trial', writeTrial(trial), { jobId: `seed-${trial.seed}`, removeOnComplete: true, removeOnFail: true })
        .catch(fail);
    }
  }
  queue.on('error', fail);
  events.on('error', fail);
  events.on('active', ({ jobId }) => {
    outstanding.noteBegun(BigInt(/\d*$/.exec(jobId)![0]));
    post();
  });
  events.on('failed', ({ failedReason }) => fail(new WeftError(`a worker could not go on: ${failedReason}`)));
  events.on('progress', ({ data }) => {
    try {
      outstanding.receive(readSeedReport(data, plan));
      post();
    } catch (error) {
      fail(error);
    }
  });

  try {
    rehearser
      ?.try({ seed: plan.firstSeed })
      .then((report) => {
        planner.takeRehearsal(report?.rehearsal);
        if (report) post();
        return rehearser.stop();
      })
      .catch(fail);
    post();
    for (; !outstanding.isSettled && !search.signal.aborted; await sleep(POLL_MS)) {
      if (problem) throw problem;
      if (!(await renew(connection, id))) throw new WeftError('the queue has forgotten this hunt');
      const elapsedMs = performance.now() - startMs;
      if (elapsedMs < Math.min(PATIENCE_MS, search.budgetMs)) continue;
      const hasWorkers = (await queue.getActiveCount()) > 0 && (await queue.getWorkersCount()) > 0;
      if (!hasWorkers && search.tally.runs === 0) {
        search.notice('no worker has joined yet; start `weft worker` in this project, which says why if it declines');
      }
      if (elapsedMs < search.budgetMs) continue;
      for (const report of outstanding.overdue()) search.tally.add(report);
      return 'budget';
    }
    return outstanding.isSettled ? 'done' : 'interrupt';
  } finally {
    planner.finish();
    await Promise.allSettled([events.close(), queue.close(), rehearser?.stop()]);
  }
}

export async function searchOnQueue(search: Search, hunt: QueuedHunt): Promise<WorkEnd> {
  let end: WorkEnd = 'interrupt';
  const connection = await connect(hunt.url);
  const id = `hunt-${nodeCrypto().randomUUID()}`;
  try {
    await announce(connection, id, await describeHunt(search, hunt, id));
    end = await collect(connection, search, id);
  } catch (error) {
    const lost = !(await connection.redis.ping().catch(() => false));
    const problem = lost ? new WeftError(`lost the queue at ${connection.name}`) : (error as Error);
    if (search.tally.failures === 0) throw problem;
    search.notice(`${problem.message}; keeping what was found`);
  } finally {
    // What a hunt cannot remove, the next worker does.
    await withdraw(connection, id).catch(() => {});
    disconnect(connection);
  }
  return end;
}
