import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunSetup } from '../setup.ts';

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

export function ancestorsOf(path: string): string[] {
  return path === '/' ? [] : [path, ...ancestorsOf(dirname(path))];
}

export function movePath(path: string, from: string, to: string): string {
  return isInside(path, from) ? join(to, path.slice(from.length)) : path;
}

export function guestPathOf(hostPath: string, { rootMap }: Pick<RunSetup, 'rootMap'>): string {
  return rootMap ? movePath(hostPath, rootMap.host, rootMap.guest) : hostPath;
}

export function hostPathOf(guestPath: string, { rootMap }: Pick<RunSetup, 'rootMap'>): string {
  return rootMap ? movePath(guestPath, rootMap.guest, rootMap.host) : guestPath;
}

/** The folder that would move as a whole: the one with the nodes' code and the packages that it loads. */
export function projectRoot({ nodes }: Scenario): string {
  const shared = ancestorsOf(nodes[0]!.cwd).filter((folder) => nodes.every((node) => isInside(node.cwd, folder)));
  const holding = (name: string) => shared.find((folder) => existsSync(join(folder, name)));
  return holding('node_modules') ?? holding('package.json') ?? shared[0] ?? '/';
}
