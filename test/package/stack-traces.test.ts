import { join } from 'node:path';
import t from 'tap';
import { runCommand } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { WEFT } from '../support/weft.ts';

t.test("a bug in Weft is reported with the lines of Weft's source", async (t) => {
  const folder = temporaryFolder({
    'break.cjs': 'globalThis.structuredClone = undefined',
    's.yaml': 'nodes: [{ program: a }]',
  });
  const [node, weft] = WEFT;
  const { status, stderr } = await runCommand([node, '-r', join(folder, 'break.cjs'), weft, 'validate', 's.yaml'], {
    cwd: folder,
  });
  t.equal(status, 125);
  t.match(stderr, /this is a bug in Weft.*structuredClone.*weft\/src\/spec\/keys\.ts:\d+:\d+/s);
  t.notMatch(stderr, 'dist/weft.cjs:');
});
