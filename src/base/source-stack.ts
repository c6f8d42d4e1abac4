import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { packagePath } from './package-path.ts';

const BUNDLE_FRAME = /weft\/dist\/weft\.cjs:(\d+):(\d+)/g;

/** Maps the bundle's frames to Weft's source. Node's own support would read the map at every start. */
export function sourceStack(stack: string): string {
  if (stack.search(BUNDLE_FRAME) < 0) return stack;
  const map = new SourceMap(JSON.parse(readFileSync(packagePath('dist/weft.cjs.map'), 'utf8')) as SourceMapPayload);
  return stack.replace(BUNDLE_FRAME, (frame, line: string, column: string) => {
    const origin = map.findOrigin(Number(line), Number(column));
    return 'fileName' in origin
      ? `${origin.fileName.replace('..', 'weft')}:${origin.lineNumber}:${origin.columnNumber}`
      : frame;
  });
}
