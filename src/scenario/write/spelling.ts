import { relative } from 'node:path';
import { ifDefined } from '../../base/defined.ts';
import { formatDuration } from '../../spec/duration.ts';
import type { NodeNames } from '../../spec/node-reference.ts';

/** How nodes and paths are written in one file. */
export interface Spelling {
  nodes: NodeNames;
  node: (index: number) => string;
  path: (absolute: string) => string;
}

export function spellingFor(nodes: NodeNames, baseDir?: string): Spelling {
  return {
    nodes,
    node: (index) => nodes[index]!.name,
    path(absolute) {
      if (baseDir === undefined) return absolute;
      const path = relative(baseDir, absolute);
      // A path that shares only "/" with the file, such as /usr/bin/node, does not move with it.
      if (absolute.split('/')[1] !== baseDir.split('/')[1]) return absolute;
      return path.startsWith('../') ? path : `./${path}`;
    },
  };
}

export function writeTime(durationNs: bigint | undefined): string | undefined {
  return ifDefined(durationNs, formatDuration);
}
