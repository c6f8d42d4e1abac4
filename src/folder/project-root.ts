import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, isInside } from '../base/paths.ts';
import type { Scenario } from '../spec/scenario.ts';

/** The folder that would move as a whole: the one with the nodes' code and the packages that it loads. */
export function projectRoot({ nodes }: Scenario): string {
  const shared = ancestorsOf(nodes[0]!.cwd).filter((folder) => nodes.every((node) => isInside(node.cwd, folder)));
  const holding = (name: string) => shared.find((folder) => existsSync(join(folder, name)));
  return holding('node_modules') ?? holding('package.json') ?? shared[0] ?? '/';
}
