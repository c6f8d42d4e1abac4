// `weft replay --inspect`. The debugger's own calls change the digest, so what is compared is how the run ends.
import { UsageError } from '../base/errors.ts';
import { EXIT } from '../base/exit-status.ts';
import { Inspection } from '../debugger/inspection.ts';
import type { StoredRun } from '../folder/stored.ts';
import { rerun } from '../record/rerun.ts';
import type { RunResult } from '../run/result.ts';
import type { Extension } from '../run/setup.ts';
import { parseOption } from '../scenario/parse-option.ts';
import { parseDelay, roughDuration } from '../spec/duration.ts';
import { parsePort } from '../spec/host-port.ts';
import { findNode } from '../spec/node-reference.ts';
import { print, printable, say } from './output.ts';

const NODE_INSPECTOR_PORT = 9229;

export interface InspectOptions {
  inspect?: string;
  at?: string;
  inspectPort?: string;
}

function departures({ result: recorded }: StoredRun, now: RunResult): string[] {
  const firedIn = (firings: { id: string; fired: boolean }[]) =>
    firings.filter(({ fired }) => fired).map(({ id }) => id);
  const before = firedIn(recorded.firings);
  const after = firedIn(now.firings);
  const endsAlike = now.verdict === recorded.verdict && now.signature === recorded.signature;
  return [
    ...(endsAlike ? [] : [`the recorded run ${recorded.verdict}: ${recorded.reason}`]),
    ...(before.join() === after.join()
      ? []
      : [`the faults that fired were [${before.join()}] and are [${after.join()}]`]),
  ];
}

export async function inspectReplay(stored: StoredRun, options: InspectOptions, more: Extension[]): Promise<number> {
  const node = parseOption('inspect', options.inspect, (name) => findNode(name, stored.schedule.nodes))!;
  const atNs = parseOption('at', options.at, parseDelay) ?? 0n;
  const endNs = stored.result.virtual_time_ns;
  if (stored.result.end !== 'incomplete' && atNs >= BigInt(endNs)) {
    throw new UsageError(`--at: the run ended at ${roughDuration(BigInt(endNs))}; name an earlier time`);
  }
  const inspection = new Inspection(node, atNs);
  await inspection.listen(parseOption('inspect-port', options.inspectPort, parsePort) ?? NODE_INSPECTOR_PORT);
  const result = await rerun(stored, [...more, inspection]).finally(() => inspection.dispose());

  if (!inspection.hasHeld) say(`the run ended before a Node process on ${options.inspect} could be held`);
  const changes = departures(stored, result);
  const conclusion =
    changes.length === 0
      ? ['this is how the recorded run ended']
      : ['the run left its recorded path, as attaching can make it do; a later --at disturbs less', ...changes];
  print(...[`${result.verdict}: ${result.reason}`, conclusion.join('\n  ')].map(printable));
  return changes.length === 0 ? EXIT[result.verdict] : EXIT.diverged;
}
