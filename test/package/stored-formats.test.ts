// Users keep run folders and scenarios in their repositories. The fixtures are what a release wrote: never rewrite them.
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { FORMAT_VERSION } from '../../src/folder/layout.ts';
import { readRunFolder } from '../../src/folder/reader.ts';
import { nodeAddress, subnetOf } from '../../src/net/address.ts';
import { succeeded } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { oneTo } from '../support/size.ts';
import { weft } from '../support/weft.ts';

function copyOf(version) {
  const cwd = temporaryFolder();
  cpSync(packagePath(`test/package/fixtures/format-${version}`), cwd, { recursive: true });
  return cwd;
}

for (const version of oneTo(FORMAT_VERSION)) {
  t.test(`a failure stored in format ${version} is still read, reported and reproduced`, async (t) => {
    const cwd = copyOf(version);
    const failure = { status: 1, stdout: 'app exited with status 1: FAIL: the count is gone' };
    t.match(await weft(['replay', 'run'], { cwd }), failure);
    t.match(await weft(['run', 'project/scenario.yaml'], { cwd }), failure);
    t.match(succeeded(await weft(['trace', 'run'], { cwd })).stdout, /fault step\n.*openat.*fault cut\n.*exit 1/s);
    succeeded(await weft(['report', 'run'], { cwd }));
    t.ok(existsSync(join(cwd, 'run/report.html')));
  });

  t.test(`input stored in format ${version} is still replayed`, async (t) => {
    t.match(await weft(['replay', 'exec'], { cwd: copyOf(version) }), { status: 0, stdout: /^hello\n$/ });
  });
}

t.test('nodes of format 1 keep their addresses', async (t) => {
  const schedules = [1, 2].map((version) => readRunFolder(join(copyOf(version), 'run')).schedule);
  t.strictSame(
    schedules.map(({ network }) => nodeAddress(subnetOf(network), 0)),
    ['127.10.0.1', '10.10.0.1'],
  );
});

t.test('a later format asks for an upgrade', async (t) => {
  const cwd = copyOf(FORMAT_VERSION);
  const path = join(cwd, 'run/run.json');
  writeFileSync(path, JSON.stringify({ ...readJson(path), format: FORMAT_VERSION + 1 }));
  t.match(await weft(['replay', 'run'], { cwd }), { status: 2, stderr: 'upgrade Weft' });
});
