// A stack as it is shown: mapped to its sources, with each library's frames folded into one.
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { pathFrom } from '../base/paths.ts';
import { isLibrary, locationIn } from '../wire/notes.ts';

export interface Stack {
  /** `FILE:LINE` of the innermost frame that is the user's own, or else of the innermost of all. */
  line: string;
  /** Innermost first. Of each library, the frame that is nearest to the call. */
  frames: string[];
}

type Location = NonNullable<ReturnType<typeof locationIn>>;
type ReadFile = (path: string) => string | undefined;

const MOST_OWN_FRAMES = 4;
const packageOf = (path: string) => /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1];

function original(location: Location, readFile: ReadFile): Location {
  const { path, line, column } = location;
  const [, url] = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(readFile(path) ?? '') ?? [];
  if (url === undefined) return location;
  const mapPath = url.startsWith('data:') ? path : resolve(dirname(path), decodeURI(url));
  const text = mapPath === path ? Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString() : readFile(mapPath);
  try {
    const found = originalPositionFor(new TraceMap(text ?? ''), { line, column: column - 1 });
    if (found.source === null) return location;
    const source = found.source.startsWith('file:') ? fileURLToPath(found.source) : found.source;
    return { path: resolve(dirname(mapPath), source), line: found.line, column: found.column };
  } catch {
    // The map is missing or damaged, and the compiled file's line is still right.
    return location;
  }
}

export function stackOf(lines: string[], cwd: string, readFile: ReadFile): Stack | undefined {
  const all = lines.flatMap((line) => locationIn(line) ?? []);
  const folded = all.filter(
    ({ path }, at) => !isLibrary(path) || !all.slice(0, at).some((inner) => packageOf(inner.path) === packageOf(path)),
  );
  const firstOwn = folded.findIndex(({ path }) => !isLibrary(path));
  const shown = folded
    .filter(({ path }, at) => firstOwn < 0 || at <= firstOwn || !isLibrary(path))
    .slice(0, firstOwn < 0 ? undefined : firstOwn + MOST_OWN_FRAMES)
    .map((location) => (isLibrary(location.path) ? location : original(location, readFile)))
    .map(
      ({ path, line }) =>
        `${isLibrary(path) ? path.slice(path.lastIndexOf('/node_modules/') + 1) : pathFrom(cwd, path).replace(/^\.\//, '')}:${line}`,
    );
  return shown.length === 0 ? undefined : { line: shown[Math.max(firstOwn, 0)]!, frames: [...new Set(shown)] };
}
