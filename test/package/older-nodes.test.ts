// `weft` starts on the Node that PATH gives the service under test, so it must work on each that is supported.
import { dirname } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { writeCluster } from '../hunt/cluster.ts';
import { runCommand } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs, olderNodes } from '../support/needs.ts';

t.test('every command works on older Nodes', needs('WEFT_TEST_NODES', olderNodes()[0]), async (t) => {
  for (const node of olderNodes()) {
    const options = { cwd: temporaryFolder(), env: { PATH: `${dirname(node)}:${process.env.PATH}` } };
    const weft = (...args) => runCommand([packagePath('bin/weft.cjs'), ...args], options);
    t.match(await weft('doctor'), { status: 0 }, node);
    t.match(await weft('hunt', writeCluster(['kill']), '--seeds', '1..3'), { status: 0 });
    const guest = ['--', 'node', '-e', 'fs.writeFileSync("note", "text"); process.exit(1)'];
    t.match(await weft('hunt', '--seed', '1', '--out', 'found', ...guest), { status: 1, stdout: 'report.html' });
    t.match(await weft('replay', 'found/failure'), { status: 1, stdout: 'the digest matches' });
  }
});
