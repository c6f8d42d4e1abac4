// Compares a failing run with its twin, which has the same seeds and none of its faults.
import { counted } from '../base/words.ts';
import type { CallLog } from '../faults/call-log.ts';
import { describeSite } from '../faults/describe.ts';
import { isLoading } from '../faults/families.ts';
import { siteKey } from '../faults/sites/aftermath.ts';
import { filterOf, isObserved } from '../faults/sites/sites.ts';
import { changesState } from '../hunt/guide/target.ts';
import { NAME_SERVER } from '../net/dns.ts';
import { roughDuration } from '../spec/duration.ts';
import type { Schedule } from '../spec/scenario.ts';

const MOST_SHOWN = 4;

/** Requests and changes to files, from that time on. */
function deedsIn({ calls }: CallLog, fromNs: bigint) {
  return calls.flatMap((call) => {
    const filter = filterOf(call);
    const isDeed =
      call.atNs >= fromNs &&
      changesState(filter) &&
      !isLoading(call) &&
      !isObserved(call) &&
      call.service !== NAME_SERVER.port &&
      (call.family !== 'send' || call.peer !== undefined);
    return isDeed ? { key: siteKey(call.node, filter), site: { ...filter, node: call.node }, atNs: call.atNs } : [];
  });
}

type Deed = ReturnType<typeof deedsIn>[number];

/** A request that one node makes again, where in the twin it goes on to the next. */
function partingOf(failing: Deed[], twin: Deed[]): [own: Deed, usual: Deed | undefined] | undefined {
  const at = failing.findIndex(({ key }, position) => key !== twin[position]?.key);
  return at < 0 ? undefined : [failing[at]!, twin[at]];
}

export function differencesBetween(
  schedule: Schedule,
  failingLog: CallLog,
  twinLog: CallLog,
  faultNs: bigint,
): string[] {
  const failing = deedsIn(failingLog, faultNs);
  const twin = deedsIn(twinLog, faultNs);
  const words = ({ site }: Deed) => describeSite(site, schedule);
  const partings = [...schedule.nodes.keys()].flatMap((node) => {
    const [own, usual] = [failing, twin].map((deeds) => deeds.filter(({ site }) => site.node === node));
    const parting = partingOf(own!, usual!);
    return parting ? [parting] : [];
  });
  const [own, usual] = partings.sort(([a], [b]) => a.atNs - b.atNs)[0] ?? [];
  const parted = own
    ? [
        `they part at ${roughDuration(BigInt(own.atNs))}: ${words(own)}, where without the faults ${usual ? words(usual) : 'it did no more'}`,
      ]
    : [];

  const countsOf = (deeds: Deed[]) =>
    deeds.reduce((counts, { key }) => counts.set(key, (counts.get(key) ?? 0) + 1), new Map<string, number>());
  const [ownCounts, usualCounts] = [failing, twin].map(countsOf);
  const firsts = [...new Map(failing.toReversed().map((deed) => [deed.key, deed])).values()].sort(
    (a, b) => a.atNs - b.atNs,
  );
  const more = firsts.flatMap((deed) => {
    const count = ownCounts!.get(deed.key)!;
    const usualCount = usualCounts!.get(deed.key) ?? 0;
    return count > usualCount
      ? `${words(deed)}: ${counted(count, 'time')} from the fault on, and ${usualCount || 'never'} without it`
      : [];
  });
  return [...parted, ...more.slice(0, MOST_SHOWN)];
}
