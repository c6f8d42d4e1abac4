import { pathFrom } from '../../base/paths.ts';
import { counted, shortList } from '../../base/words.ts';
import type { Discarded } from '../../disk/power-cut.ts';
import { describeEvent, nodesOf } from '../../faults/describe.ts';
import { faultOf } from '../../faults/kinds/index.ts';
import type { DetailEvents } from '../../folder/format.ts';
import type { RunFolder } from '../../folder/reader.ts';
import { DISK_FAULT_KEYS, NETWORK_KEYS } from '../../spec/conditions.ts';
import { roughDuration } from '../../spec/duration.ts';
import { writeKeys, type WrittenObject } from '../../spec/keys.ts';
import type { Scenario } from '../../spec/scenario.ts';
import type { Entry } from '../story.ts';
import { clip } from './excerpt.ts';

const MOST_LOSSES_PER_CUT = 100;
const RANGES_SHOWN = 4;
const CAUSES = {
  unsynced: 'those writes were not synced',
  lie: 'it had been synced, but the disk lied',
  'failed fsync': 'an fsync had failed, and Linux does not try again',
};

export function faultEntries({ schedule, result }: RunFolder, runEndNs: number): Entry[] {
  const events = new Map(schedule.events.map((event) => [event.id, event]));
  const firings = result.firings.flatMap((firing) => {
    const event = events.get(firing.id);
    return event ? { ...firing, event } : [];
  });
  return firings.flatMap(({ event, at_ns, healed_ns, fired }, index): Entry | [] => {
    if (!fired) return [];
    const { type } = event.action;
    const clearing = firings.find((other, at) => at > index && other.event.action.type === 'clear_partition');
    const ends = [healed_ns, type === 'activate_partition' ? clearing?.at_ns : undefined].flatMap((ns) => ns ?? []);
    const lasts = ends.length > 0 || event.forNs !== undefined || faultOf(event.action).lasting;
    const lanes = nodesOf(event) ?? [...schedule.nodes.keys()];
    return {
      kind: 'fault',
      atNs: Number(at_ns),
      endNs: lasts ? Math.min(runEndNs, ...ends.map(Number)) : undefined,
      lane: lanes.length === 1 ? lanes[0] : undefined,
      lanes,
      text: describeEvent(event, schedule),
    };
  });
}

export function standingConditions({ network, nodes }: Scenario): string[] {
  const settings = (subject: string, values: WrittenObject) => {
    const given = Object.entries(values).filter(([, value]) => value);
    return given.length > 0 ? `${subject} has ${given.map((pair) => pair.join('=')).join(', ')}.` : [];
  };
  return [
    settings('The network', writeKeys(NETWORK_KEYS, { ...network, loopback: undefined }, { nodes })),
    ...nodes.map(({ name, disk }) => settings(`The disk of ${name}`, writeKeys(DISK_FAULT_KEYS, disk, { nodes }))),
    ...nodes.map(({ name, skewNs }) => (skewNs ? `The clock of ${name} is off by ${roughDuration(skewNs)}.` : [])),
  ].flat();
}

function describeLoss(
  { lostBytes, cause, wasBytes = 0, sizeBytes = 0, changed = [] }: Discarded['files'][number],
  path: string,
): string {
  if (!cause) return `discarded up to ${counted(lostBytes, 'byte')} of ${path}`;
  const size =
    sizeBytes < wasBytes
      ? `${sizeBytes} of its ${counted(wasBytes, 'byte')}`
      : `its earlier ${counted(sizeBytes, 'byte')}, where it had ${wasBytes}`;
  const ranges = changed.map(
    ({ start, end, isZeros }) => `${isZeros ? 'zeros' : 'older data'} in bytes ${start} to ${end - 1}`,
  );
  return `left ${path} with ${[...(sizeBytes === wasBytes ? [] : [size]), ...shortList(ranges, RANGES_SHOWN)].join(', ')}: ${CAUSES[cause]}`;
}

export function describeLosses({ names, files }: Discarded, cwd: string): string[] {
  const shown = (path: string) => pathFrom(cwd, path);
  const losses = [
    ...names.map(
      ({ operation, path, to }) =>
        `undid the ${operation} of ${shown(path)}${to === undefined ? '' : ` to ${shown(to)}`}`,
    ),
    ...files.map((file) => describeLoss(file, shown(file.path))),
  ];
  return losses.length > 0 ? losses : ['discarded nothing'];
}

export function powerCutEntries({ powerCuts }: DetailEvents, { nodes }: Scenario): Entry[] {
  return powerCuts.flatMap(({ atNs, node, discarded }) => {
    const losses = describeLosses(discarded, nodes[node]?.cwd ?? '/');
    const more = losses.splice(MOST_LOSSES_PER_CUT).length;
    if (more > 0) losses.push(`undid ${more} more changes`);
    return losses.map((loss): Entry => ({ kind: 'disk', atNs, lane: node, text: clip(`the power cut ${loss}`) }));
  });
}
