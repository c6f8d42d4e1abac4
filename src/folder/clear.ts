// Removes what an earlier run wrote to a folder. What the user has put among it stays.
import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FILES } from './layout.ts';

function remove(folder: string, names: string[]): void {
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true });
}

/** Then removes the folder too, if nothing is left. A symlink is never followed. */
function clearInside(path: string, clear: (folder: string) => void): void {
  const isFolder = lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder) clear(path);
  if (!isFolder || readdirSync(path).length === 0) {
    rmSync(path, { recursive: true, force: true });
  }
}

function nodeNamesIn(folder: string): string[] {
  try {
    const { nodes } = JSON.parse(readFileSync(join(folder, FILES.schedule), 'utf8')) as { nodes: { name: string }[] };
    return nodes.map(({ name }) => basename(name)).filter((name) => !/^\.*$/.test(name));
  } catch {
    return [];
  }
}

export function clearRun(folder: string): void {
  const { logs, disks, ...others } = FILES;
  const nodeNames = nodeNamesIn(folder);
  const logNames = nodeNames.map((name) => `${name}.log`);
  clearInside(join(folder, logs), (path) => remove(path, logNames));
  clearInside(join(folder, disks), (path) => remove(path, nodeNames));
  remove(folder, Object.values(others));
}
