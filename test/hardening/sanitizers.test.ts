// Builds the native code with UBSan, and the addon with ASan too, and runs guests on that build.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { EVERYTHING } from '../behaviour/everything.ts';
import { compileGuest } from '../support/c-guest.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { counterProject, FIXED_COUNTER } from '../support/counter-project.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { sized } from '../support/size.ts';
import { writeScenario } from '../support/weft.ts';

const GUESTS = 'test/linux/guests';
const asanLibrary = execFileSync('g++', ['-print-file-name=libasan.so'], { encoding: 'utf8' }).trim();

async function buildSanitized() {
  const copy = temporaryFolder();
  const build = packagePath('build/sanitized');
  const settings = ['--CDWEFT_SANITIZE=ON', `--CDWEFT_OUTPUT=${build}/out`];
  for (const command of [
    ['node_modules/.bin/cmake-js', 'configure', '--debug', '--out', build, ...settings],
    ['cmake', '--build', build, '--parallel', '2'],
  ]) {
    succeeded(await runCommand(command, { cwd: packagePath(), timeoutMs: 600_000 }));
  }
  for (const name of ['package.json', 'bin', 'dist']) cpSync(packagePath(name), join(copy, name), { recursive: true });
  cpSync(join(build, 'out'), join(copy, 'dist'), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(copy, 'node_modules'));
  return copy;
}

t.test('the sanitizers find nothing in the native code', needs('libasan', asanLibrary.startsWith('/')), async (t) => {
  const weft = [process.execPath, join(await buildSanitized(), 'bin/weft.cjs')];
  // Scenarios do not inherit variables, so these stay with the broker. Node itself never frees some memory.
  const env = { LD_PRELOAD: asanLibrary, ASAN_OPTIONS: 'detect_leaks=0' };
  async function passes(what, args, cwd = temporaryFolder()) {
    const { status, stdout, stderr } = await runCommand([...weft, ...args], { cwd, env });
    t.equal(status, 0, what, { stdout, stderr });
  }

  const everySource = readdirSync(packagePath(GUESTS)).filter((name) => name.endsWith('.c'));
  const guests = [
    ...sized([], everySource).map((source) => [compileGuest(`${GUESTS}/${source}`, ['-lm'])]),
    [compileGuest('test/hardening/guests/unruly.c'), 'bad-pointers'],
    [process.execPath, EVERYTHING],
  ];
  for (const [program, ...args] of guests) {
    const scenario = writeScenario({ seed: 1, nodes: [{ program, args, workload: true }] });
    for (const transport of sized(['mailbox'], ['mailbox', 'socket'])) {
      await passes(`${program} by ${transport}`, ['run', scenario, '--transport', transport]);
    }
  }
  const hunt = ['hunt', 'counter.json', '--jobs', '1', '--seeds', `1..${sized(2, 100)}`, '--transport', 'socket'];
  await passes('snapshots', hunt, counterProject(FIXED_COUNTER));
});
