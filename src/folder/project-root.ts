import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, isInside } from '../base/paths.ts';
import type { Scenario } from '../spec/scenario.ts';

/** The folder that would move as a whole: the one with the nodes' code and the packages that it loads. */
export function projectRoot({ nodes }: Scenario): string {
  const folders = nodes.flatMap(({ cwd, image, mounts, isStandIn }) => {
    const mounted = mounts?.find(({ at, from }) => from && isInside(cwd, at))?.from;
    return mounted ?? (image || isStandIn ? [] : cwd);
  });
  const shared = ancestorsOf(folders[0] ?? '/').filter((folder) => folders.every((each) => isInside(each, folder)));
  const holding = (name: string) => shared.find((folder) => existsSync(join(folder, name)));
  return holding('node_modules') ?? holding('package.json') ?? shared[0] ?? '/';
}
