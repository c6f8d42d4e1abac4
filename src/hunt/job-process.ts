// The other end of a `Job`. It exits when the hunt lets go of it, however that happens.
import { explainError, UsageError } from '../base/errors.ts';
import { Hunter } from './hunter.ts';
import type { FromJob, ToJob } from './job.ts';
import { survey } from './survey.ts';

export function serveAsJob(): void {
  const send = (message: FromJob) => process.connected && process.send!(message, undefined, {}, () => {});
  let hunter: Hunter;
  let shrinking: AbortController | undefined;
  function answer(message: Exclude<ToJob, { plan: unknown } | { giveUp: true }>) {
    if ('trial' in message) return hunter.try(message.trial, message.slowestMs);
    if ('survey' in message) return survey(hunter.plan);
    shrinking = new AbortController();
    return hunter.shrink(message.shrink, { budgetMs: message.budgetMs, signal: shrinking.signal });
  }
  // Bound now, since `exit` does nothing while a user's checker runs.
  process.on('disconnect', process.exit.bind(process, 0));
  process.on('message', (message: ToJob) => {
    if ('plan' in message) {
      hunter = new Hunter(message.plan, (notice) => send({ notice }));
      return;
    }
    if ('giveUp' in message) return shrinking ? shrinking.abort() : hunter.patience.giveUp();
    const work = async () => answer(message);
    work().then(
      (report) => send({ report }),
      (error) => send({ error: explainError(error), usage: error instanceof UsageError }),
    );
  });
}
