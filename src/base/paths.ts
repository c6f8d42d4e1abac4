import { dirname, join, relative } from 'node:path';

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

export function ancestorsOf(path: string): string[] {
  return path === '/' ? [] : [path, ...ancestorsOf(dirname(path))];
}

export function movePath(path: string, from: string, to: string): string {
  return isInside(path, from) ? join(to, path.slice(from.length)) : path;
}

/** Relative if it lies in the folder, and else as it is. */
export function pathFrom(folder: string, path: string): string {
  return isInside(path, folder) ? `./${relative(folder, path)}` : path;
}
