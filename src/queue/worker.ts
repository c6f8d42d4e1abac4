// Helps with one announced hunt after another, until it is told to stop.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Processor } from 'bullmq';
import { WeftError } from '../base/errors.ts';
import { Job } from '../hunt/job.ts';
import type { HuntPlan } from '../hunt/plan.ts';
import { acceptHunt, type Project } from './accept.ts';
import { fetchAnnouncement, isAnnounced, listHunts, withdraw } from './board.ts';
import { connect, type Connection, disconnect } from './connection.ts';
import { readAnnouncement, readTrial, writeSeedReport } from './messages.ts';

const POLL_MS = 250;
const RECONNECT_MS = 1000;
/** A killed worker's trial goes to another once its lock has lapsed. Guests run in jobs, so nothing delays a renewal. */
const LOCKING = { lockDuration: 3000, stalledInterval: 1000, maxStalledCount: 10 };

export interface Shift {
  url: string;
  project: Project;
  jobs: number;
  signal: AbortSignal;
  notice(text: string): void;
}

async function serve(connection: Connection, shift: Shift, id: string, plan: HuntPlan) {
  const { bull, options } = connection;
  const jobs = Array.from({ length: shift.jobs }, () => new Job(plan, (text) => shift.notice(text)));
  const idle = [...jobs];
  let tried = 0;
  let slowestMs = 0;
  let leaving = false;

  const tryOne: Processor = async (posted, token) => {
    const job = idle.pop()!;
    try {
      const report = await job.try(readTrial(posted.data, plan), slowestMs);
      if (!report && !leaving) throw new WeftError('one of its jobs was killed; it may be out of memory');
      if (!report) {
        await posted.moveToWait(token);
        throw new bull.WaitingError();
      }
      tried++;
      if (!report.isStuck) slowestMs = Math.max(slowestMs, report.wallMs);
      await posted.updateProgress(writeSeedReport(report));
    } finally {
      idle.push(job);
    }
  };

  // A hunt that ends takes its trials away from under the worker, which BullMQ reports as errors.
  const worker = new bull.Worker(id, tryOne, { ...options, ...LOCKING, concurrency: jobs.length });
  worker.on('error', () => {});
  try {
    while (!shift.signal.aborted && (await isAnnounced(connection, id))) await sleep(POLL_MS);
  } finally {
    leaving = true;
    await Promise.all([worker.close(), ...jobs.map((job) => job.stop())]);
  }
  shift.notice(`tried ${tried} seeds for ${id}`);
}

async function consider(connection: Connection, shift: Shift, id: string): Promise<void> {
  let plan;
  try {
    plan = await acceptHunt(shift.project, id, readAnnouncement(await fetchAnnouncement(connection, id)));
  } catch (error) {
    return shift.notice(`declined ${id}: ${(error as Error).message}`);
  }
  shift.notice(`joined ${id}, on ${plan.scenario.name}`);
  await serve(connection, shift, id, plan);
}

async function followBoard(connection: Connection, shift: Shift): Promise<void> {
  const considered = new Set<string>();
  try {
    for (; !shift.signal.aborted; await sleep(POLL_MS)) {
      // A hunt that was served is looked at again, since leaving its queue can make keys anew.
      for (const id of new Set([...considered, ...(await listHunts(connection))])) {
        if (shift.signal.aborted) break;
        if (!(await isAnnounced(connection, id))) await withdraw(connection, id).then(() => considered.delete(id));
        else if (!considered.has(id)) {
          considered.add(id);
          await consider(connection, shift, id);
        }
      }
    }
  } finally {
    disconnect(connection);
  }
}

/** The first connection must succeed. After that the worker outlasts its server. */
export async function work(shift: Shift): Promise<void> {
  let connection: Connection | undefined = await connect(shift.url);
  while (!shift.signal.aborted) {
    if (connection) {
      const { name } = connection;
      shift.notice(`waiting for hunts at ${name}`);
      await followBoard(connection, shift).catch((error: Error) => shift.notice(`lost ${name}: ${error.message}`));
    }
    if (shift.signal.aborted) return;
    await sleep(RECONNECT_MS);
    connection = await connect(shift.url).catch(() => undefined);
  }
  if (connection) disconnect(connection);
}
