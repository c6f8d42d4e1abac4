// The other end of a `Job`. It exits when the hunt lets go of it, however that happens.
import { explainError, UsageError } from '../base/errors.ts';
import { Hunter } from './hunter.ts';
import type { FromJob, ToJob } from './job.ts';
import { survey } from './survey.ts';

export function serveAsJob(): void {
  const send = (message: FromJob) => process.connected && process.send!(message, undefined, {}, () => {});
  let hunter: Hunter;
  // Bound now, since `exit` does nothing while a user's checker runs.
  process.on('disconnect', process.exit.bind(process, 0));
  process.on('message', (message: ToJob) => {
    if ('plan' in message) {
      hunter = new Hunter(message.plan, (notice) => send({ notice }));
      return;
    }
    if ('giveUp' in message) return hunter.patience.giveUp();
    const work = async () => ('trial' in message ? hunter.try(message.trial, message.slowestMs) : survey(hunter.plan));
    work().then(
      (report) => send({ report }),
      (error) => send({ error: explainError(error), usage: error instanceof UsageError }),
    );
  });
}
