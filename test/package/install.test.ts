// Weft as its users get it: packed, and installed into another project.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { sized } from '../support/size.ts';
import { codeBlocks, follow } from './follow-page.ts';

const env = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };
const home = temporaryFolder();
const project = join(home, 'visits');
const installed = join(project, 'node_modules/weft');
const inProject = (...command) => runCommand(command, { cwd: project, env });

t.test("the tutorial's commands work, on the packed tarball", async (t) => {
  // `prepare` must not rebuild `dist` under the other tests.
  const pack = ['npm', 'pack', '--ignore-scripts', '--pack-destination', home];
  succeeded(await runCommand(pack, { cwd: packagePath(), env }));
  mkdirSync(project);
  await follow(t, codeBlocks('docs/tutorial.md'), project, { ...env, npm_config_ignore_scripts: 'true' });
});

t.test("the README's commands do what it says", async (t) => {
  const scenarios = join(project, 'scenarios');
  cpSync(packagePath('scenarios/keep-alive'), join(scenarios, 'keep-alive'), { recursive: true });
  writeFileSync(join(scenarios, 'package.json'), '{ "type": "module" }');
  await follow(t, codeBlocks('README.md'), project, env);
});

t.test('the package has nothing to build, and asks little of the system', async (t) => {
  const { scripts } = readJson(installed, 'package.json');
  t.notOk(scripts.preinstall ?? scripts.install ?? scripts.postinstall);

  t.equal((await inProject('grep', '-rlF', packagePath('dist'), installed)).stdout, '', 'and names no build folder');

  const binaries = ['addon.node', 'weft-door.so', 'weft-shim'].map((name) => join(installed, 'dist', name));
  const needed = execFileSync('readelf', ['--version-info', ...binaries], { encoding: 'utf8' });
  const newest = (library) =>
    needed
      .match(new RegExp(`\\b${library}_[\\d.]+`, 'g'))
      .sort(new Intl.Collator('en', { numeric: true }).compare)
      .at(-1);
  const limits = readFileSync(packagePath('docs/limits.md'), 'utf8');
  for (const library of ['GLIBC', 'GLIBCXX']) {
    t.match(limits, `\`${newest(library)}\``, `the docs state its ${library}`);
  }
});

t.test('the library and its types load from both kinds of module', async (t) => {
  const source = `import { type Checker, hunt, type Model, replay, run } from 'weft';
    export const check: Checker = ({ rounds }) => rounds.length > 0;
    export const model: Model<number> = { init: () => 0, step: (state, { f }) => (f === 'add' ? state + 1 : undefined) };
    export const seed: Promise<bigint | undefined> = hunt('a', { seeds: '1..5' }).then(({ failure }) => failure?.seed);
    // @ts-expect-error A run has no such option.
    run('a', { jobs: 2 }), replay('b');`;
  const files = ['typed.mts', 'typed.cts'];
  for (const name of files) writeFileSync(join(project, name), source);
  const types = ['--typeRoots', packagePath('node_modules/@types'), '--types', 'node', '--lib', 'es2023'];
  const tsc = [packagePath('node_modules/.bin/tsc'), '--noEmit', '--strict', '--skipLibCheck', '--module', 'node16'];
  t.match(await inProject(...tsc, ...types, ...files), { status: 0, stdout: /^$/ });
  t.match(await inProject('node', '-p', 'Object.keys(require("weft")).join()'), { stdout: 'hunt,replay,run' });
});

t.test('without BullMQ, --queue says what to install', async (t) => {
  const ended = await inProject('node_modules/.bin/weft', 'worker', '--queue', 'redis://127.0.0.1:0');
  t.match(ended, { status: 2, stderr: 'npm install --save-dev bullmq ioredis' });
});

t.test('an unsupported platform gets one sentence and the way forward', async (t) => {
  writeFileSync(join(project, 'old.cjs'), `require('os').release = () => '4.19.0';`);
  const ended = await inProject('node', '-r', './old.cjs', join(installed, 'bin/weft.cjs'), 'run', 'weft.json');
  t.match(ended, {
    status: 125,
    stderr: /^weft: Weft needs x86-64 Linux .* Linux 4.19.0; run it in .* container .*\n$/,
  });
});

t.test('published to a registry, it installs with its scripts allowed', async (t) => {
  let published;
  const registry = createServer(async (request, response) => {
    if (request.method === 'PUT') published = await json(request);
    const { _attachments = {}, ...packument } = published ?? {};
    const tarball = request.url.endsWith('.tgz') && Buffer.from(Object.values(_attachments)[0].data, 'base64');
    response.writeHead(published ? 200 : 404).end(tarball || JSON.stringify(packument));
  }).listen(0, '127.0.0.1');
  await once(registry, 'listening');
  t.teardown(() => registry.close());
  const host = `//127.0.0.1:${registry.address().port}/`;
  const usual = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
  const flags = [`--registry=http:${host}`, `--${host}:_authToken=none`, '--noproxy=127.0.0.1'];
  succeeded(await runCommand(['npm', 'publish', '--ignore-scripts', ...flags], { cwd: packagePath(), env }));
  const [{ scripts, gypfile }] = Object.values(published.versions);
  t.notOk(scripts.install ?? gypfile);

  const cwd = temporaryFolder({ 'package.json': '{}' });
  const install = ['npm', 'install', 'weft', '--omit=peer', ...flags, `--@node-rs:registry=${usual}`];
  succeeded(await runCommand(install, { cwd, env }));
  t.match(await runCommand(['node_modules/.bin/weft-exec', '--', 'echo', 'up'], { cwd }), { status: 0, stdout: 'up' });
});

if (sized(false, true)) {
  t.test('it installs from a git URL', async (t) => {
    const cwd = temporaryFolder({ 'package.json': '{}' });
    succeeded(await runCommand(['npm', 'install', `git+file://${packagePath()}`], { cwd, env, timeoutMs: 1_800_000 }));
    t.match(await runCommand(['node_modules/.bin/weft', 'doctor'], { cwd }), { status: 0 });
  });
}
