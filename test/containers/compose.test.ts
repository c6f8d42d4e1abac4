import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { succeeded } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { busyboxLayer, imageOf } from '../support/images.ts';
import { findProgram, needs } from '../support/needs.ts';
import { repeats } from '../support/repeats.ts';
import { weft, weftReplay, weftRun } from '../support/weft.ts';

const TOOLS = { ...needs('docker-compose'), ...needs('busybox') };

/** A copy of the project, and a `docker` that has its one image and no Compose. */
function project(files = {}) {
  const docker = `#!/bin/sh
    case "$*" in "image inspect "*weft-test/files) echo sha256:1;; save*) cp "$(dirname "$0")/files.tar" "$3";; *) exit 1;; esac`;
  const bin = temporaryFolder({ docker, 'files.tar': imageOf([busyboxLayer()], {}) });
  chmodSync(join(bin, 'docker'), 0o755);
  const cwd = temporaryFolder(files);
  cpSync(packagePath('test/containers/shop'), cwd, { recursive: true, force: false });
  return { cwd, env: { XDG_CACHE_HOME: temporaryFolder(), PATH: `${bin}:${process.env.PATH}` } };
}

const asking = (...urls) =>
  `(async () => { for (const url of ${JSON.stringify(urls)}) console.log(await (await fetch(url)).text()); })()`;

t.test('services become nodes, with all that they ask for', TOOLS, async (t) => {
  const args = ['-e', asking('http://api:3000', 'http://api-2:3000', 'http://localhost:8080')];
  const nodes = [
    { name: 'client', program: 'node', args, workload: true },
    { name: 'front', env: { TOKEN: 'own' } },
  ];
  const options = project({ 'weft.json': JSON.stringify({ compose: 'compose.yaml', nodes }) });
  const run = await repeats(t, 2, (flags) => weftRun('weft.json', { ...options, flags }));
  const api = 'made to last,/srv/app,built,$5,north,from-a-file';
  t.equal(run.log('client'), `${api}\n${api}\nmade to last,/srv/app,plain,,,own\n`);
  t.match(run.stderr, 'compose: files: Weft does not honour cap_add');
  t.match(run.stderr, /your checkout runs on this machine's Node.* for api-1, api-2, front, migrate;/);

  t.match((await weftReplay(run.out, options)).stdout, 'the digest matches');
  writeFileSync(join(options.cwd, 'api.cjs'), `${readFileSync(join(options.cwd, 'api.cjs'))}\n// edited`);
  t.match((await weftReplay(run.out, options)).stderr, /the code has changed: api\.cjs/);
});

t.test('a scenario can choose the built image, or a program of the host', TOOLS, async (t) => {
  const validated = async (...nodes) => {
    const options = project({ 'weft.json': JSON.stringify({ compose: 'compose.yaml', nodes }) });
    return JSON.parse(succeeded(await weft(['validate', 'weft.json'], options)).stdout);
  };
  const { nodes, remarks } = await validated(
    { name: 'files', program: 'nginx' },
    { name: 'front', image: 'shop-front' },
  );
  t.match(nodes, [
    { name: 'files', program: 'nginx', args: [], image: undefined },
    { name: 'front', image: 'shop-front' },
  ]);
  t.match(remarks.join(), 'build it with: docker compose build front');
});

t.test("a mistake in the Compose file is told in Compose's words", TOOLS, async (t) => {
  const options = project({ 'compose.yaml': 'services: { a: { imag: b } }', 'weft.yaml': 'compose: compose.yaml' });
  t.match(await weftRun('weft.yaml', options), { status: 2, stderr: /weft\.yaml:1:10: compose: .*imag/ });
  const bare = { ...options, env: { PATH: `${temporaryFolder()}:${findProgram('node').slice(0, -5)}` } };
  if (!findProgram('node').startsWith('/usr/bin')) t.match((await weftRun('weft.yaml', bare)).stderr, 'but no daemon');
});

t.test('init finds the Compose file and the integration tests, and drafts a stand-in', TOOLS, async (t) => {
  const scripts = { test: 'false', 'test:integration': 'node ask.cjs' };
  const options = project({
    'package.json': JSON.stringify({ scripts }),
    'ask.cjs': asking('http://localhost:8080/rates'),
  });
  t.match(
    succeeded(await weft(['init'], options)).stdout,
    /guests tried rates\.example\.com[^]*it passes without faults/,
  );
  t.match(readJson(options.cwd, 'weft.json'), {
    compose: 'compose.yaml',
    nodes: [{ args: ['ask.cjs'], workload: true }, { name: 'stand-in' }],
    stand_ins: { 'https://rates.example.com': 'stand-in:8080' },
  });
});

t.test('the manual goes from a Compose file to a first hunt', TOOLS, async (t) => {
  const page = readFileSync(packagePath('docs/compose.md'), 'utf8');
  const commands = /```sh\n([^]*?)```/.exec(page)[1].trim().split('\n');
  const options = project();
  for (const command of commands) {
    const args = command.replace(/^npx weft | *#.*/g, '').split(' ');
    const { status, stdout } = await weft(
      args[0] === 'hunt' ? [...args, '--seeds', '1..4', '--no-shrink'] : args,
      options,
    );
    t.equal(status, 0, `${command}\n${stdout}`);
  }
});
