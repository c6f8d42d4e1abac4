// The time zones that a program uses. Node has them built in, so no call shows which.
import { readFileSync, statSync } from 'node:fs';
import { isInside } from '../base/paths.ts';
import type { Profile } from '../faults/profile.ts';
import { isTimeZone } from '../faults/time-zones.ts';
import { hostPathOf } from '../host/root-map.ts';
import { environmentOf } from '../run/environment.ts';
import type { Run } from '../run/run.ts';

const ZONE_NAME = /\b(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)(?:\/[A-Z][\w-]+){1,2}/g;
const LARGEST_SOURCE_BYTES = 1 << 20;
const MOST_NAMED = 16;

export function zonesOf({ schedule, setup, log }: Run): Profile['zones'] {
  const opened = (log?.calls ?? []).flatMap(({ family, paths: [path = ''] = [], cwd }) =>
    family === 'open' && isInside(path, cwd) && !path.includes('/node_modules/') ? hostPathOf(path, setup.rootMap) : [],
  );
  const named = [...new Set(opened)].flatMap((path) => {
    try {
      const status = statSync(path);
      return (
        (status.isFile() && status.size < LARGEST_SOURCE_BYTES && readFileSync(path, 'latin1').match(ZONE_NAME)) || []
      );
    } catch {
      // Only the guest has it.
      return [];
    }
  });
  const set = schedule.nodes.flatMap((node) => environmentOf(node, setup.environment).TZ ?? []);
  return {
    set: [...new Set(set.map((zone) => (isTimeZone(zone) ? zone : 'UTC')))],
    named: [...new Set(named)].filter(isTimeZone).slice(0, MOST_NAMED),
  };
}
