import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { succeeded } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { busyboxLayer, imageOf } from '../support/images.ts';
import { needs } from '../support/needs.ts';
import { repeats } from '../support/repeats.ts';
import { weft, weftReplay, weftRun, writeScenario } from '../support/weft.ts';

const BUSYBOX = needs('busybox');
const env = { XDG_CACHE_HOME: temporaryFolder() };

function scenarioFor(image, keys = {}, files = {}) {
  return writeScenario(
    { nodes: [{ name: 'a', image: 'a.tar', workload: true, ...keys }] },
    { 'a.tar': image, ...files },
  );
}
const shell = (script) => ({ Cmd: ['sh', '-c', script] });
const logOf = async (scenario) => succeeded(await weftRun(scenario, { env })).log('a');

for (const format of ['docker', 'oci']) {
  t.test(`layers, whiteouts, owners and links are honoured in the ${format} format`, BUSYBOX, async (t) => {
    const lower = [
      { path: 'usr/lib/' },
      { path: 'lib', linkpath: 'usr/lib' },
      ...['d/gone', 'd/kept', 'e/old', 'f/x'].map((path) => ({ path, bytes: 'lower' })),
    ];
    const upper = [
      { path: 'd/.wh.gone' },
      { path: 'e/new', bytes: 'upper', uid: 70, gid: 8, mode: 0o440 },
      { path: 'e/.wh..wh..opq' },
      { path: 'f', bytes: 'a file now' },
      { path: 'lib/through' },
      { path: 'hard', type: 'Link', linkpath: 'e/new' },
    ];
    const script = 'echo d/* e/* usr/lib/* $GREETING $PWD; cat f hard; stat -c " %u %g %a %Y" e/new';
    const config = { ...shell(script), Env: ['GREETING=a=b'] };
    const log = await logOf(scenarioFor(imageOf([busyboxLayer(), lower, [], upper], config, format)));
    t.equal(log, 'd/kept e/new usr/lib/through a=b /\na file nowupper 70 8 440 1000000000\n');
  });
}

t.test('no entry lands outside the cache', BUSYBOX, async (t) => {
  const outside = temporaryFolder({ precious: 'mine' });
  const climb = '../'.repeat(12);
  const layer = [
    { path: `${climb}${outside}/climbed`, bytes: 'a' },
    { path: 'way', linkpath: outside },
    { path: 'way/precious', bytes: 'b' },
    { path: 'hard', type: 'Link', linkpath: `${climb}/etc/hostname` },
  ];
  t.equal(await logOf(scenarioFor(imageOf([busyboxLayer(), layer], shell(`cat ${outside}/*; test ! -e hard`)))), 'ab');
  t.strictSame([readdirSync(outside), readFileSync(join(outside, 'precious'), 'utf8')], [['precious'], 'mine']);
});

t.test('an entry script starts as root and drops to a user, who has only its own rights', BUSYBOX, async (t) => {
  const asApp = 'id; touch /data/x /etc/x; cat /secret; chown 0 /data/x; stat -c %U /data/x';
  const layer = [{ path: 'secret', bytes: 'root only\n', mode: 0o600 }];
  const script = `id -u; cat /secret; mkdir /data; chown app /data; exec su app -c "${asApp}" 2>&1`;
  t.strictSame(
    (await logOf(scenarioFor(imageOf([busyboxLayer(), layer], shell(script))))).split('\n'),
    [
      '0',
      'root only',
      'uid=70(app) gid=71(app) groups=8(mail),71(app)',
      'touch: /etc/x: Permission denied',
      "cat: can't open '/secret': Permission denied",
      'chown: /data/x: Operation not permitted',
      'app',
      '',
    ].map((line) => line.replace('8(mail),71(app)', '71(app),8(mail)')),
  );
});

t.test("a node's own keys come before its image's", BUSYBOX, async (t) => {
  const image = imageOf([busyboxLayer()], {
    Entrypoint: ['sh', '-c'],
    Cmd: ['echo usual'],
    User: 'app',
    WorkingDir: '/w',
  });
  const args = ['echo $(id -u) $HOME $PWD'];
  t.equal(await logOf(scenarioFor(image)), 'usual\n');
  t.equal(await logOf(scenarioFor(image, { args })), '70 /home/app /w\n');
  t.equal(await logOf(scenarioFor(image, { args, user: '5:6', cwd: '/bin' })), '5 / /bin\n');
  t.equal(await logOf(scenarioFor(image, { program: 'echo' })), '\n');
});

t.test('a program on musl finds a name, and uses threads and virtual time', needs('musl-gcc'), async (t) => {
  const source = `#include <netdb.h>
    #include <pthread.h>
    #include <stdio.h>
    #include <time.h>
    #include <unistd.h>
    static void *nap(void *nothing) { sleep(600); return nothing; }
    int main(void) {
      pthread_t thread; time_t start = time(0);
      pthread_create(&thread, 0, nap, 0); pthread_join(thread, 0);
      printf("%ld %d\\n", (time(0) - start) / 10, gethostbyname("other") != 0);
    }`;
  const folder = temporaryFolder({ 'a.c': source });
  execFileSync('musl-gcc', ['a.c', '-o', 'a'], { cwd: folder });
  const loader = '/lib/ld-musl-x86_64.so.1';
  const layer = [loader, join(folder, 'a')].map((path, at) => ({
    path: at ? 'a' : path.slice(1),
    bytes: readFileSync(path),
  }));
  const nodes = [
    { name: 'a', image: 'a.tar', workload: true },
    { name: 'other', program: 'true' },
  ];
  const scenario = writeScenario({ nodes }, { 'a.tar': imageOf([layer], { Cmd: ['/a'] }) });
  t.equal((await repeats(t, 2, (flags) => weftRun(scenario, { env, flags }))).log('a'), '60 1\n');
});

t.test('a mount shows a host folder, and keeps what is written there', BUSYBOX, async (t) => {
  const mounts = [
    { at: '/site', from: 'site' },
    { at: '/run/secrets/key', text: 'k' },
  ];
  const image = imageOf([busyboxLayer()], shell('cat /site/* /run/secrets/key; echo new >/site/b'));
  const scenario = scenarioFor(image, { mounts }, { 'site/a': 'a', 'site/b': 'b' });
  const run = await weftRun(scenario, { env });
  t.equal(run.log('a'), 'abk');
  t.strictSame(
    readdirSync(join(run.out, 'disks/a'), { recursive: true }).filter((path) => /site\//.test(path)),
    ['site/b'],
  );
  t.equal(readFileSync(join(dirname(scenario), 'site/b'), 'utf8'), 'b');
});

t.test('one digest comes from any folder, cache and PATH, and a replay needs that very image', BUSYBOX, async (t) => {
  const image = imageOf([busyboxLayer()], shell('env; ls -ilR /bin /tmp; echo $RANDOM >/tmp/x'));
  const other = { XDG_CACHE_HOME: temporaryFolder(), PATH: `${temporaryFolder()}:${process.env.PATH}` };
  const scenario = scenarioFor(image);
  const [first, second] = await Promise.all([weftRun(scenario, { env }), weftRun(scenarioFor(image), { env: other })]);
  t.equal(second.result.digest, succeeded(first).result.digest);
  t.match(readJson(first.out, 'schedule.json').nodes[0].image.digest, /^sha256:/);
  t.match((await weftReplay(first.out, { env: other })).stdout, /the digest matches/);
  writeFileSync(join(dirname(scenario), 'a.tar'), imageOf([busyboxLayer()], shell('true')));
  rmSync(other.XDG_CACHE_HOME, { recursive: true });
  t.match(await weftReplay(first.out, { env: other }), {
    status: 2,
    stderr: /the run had sha256:\w+ as .*a\.tar, which is/,
  });
  t.equal((await weft(['report', first.out], { env: other })).status, 0);
});

t.test('an image comes from the local engine once, and a missing one gets its command', BUSYBOX, async (t) => {
  const docker = `#!/bin/sh
    cd "$(dirname "$0")"; echo $1 >>calls
    case "$*" in "image inspect "*known:1) echo sha256:1;; save*) cp known.tar "$3";; *) exit 1;; esac`;
  const bin = temporaryFolder({ docker, 'known.tar': imageOf([busyboxLayer()], shell('echo from the engine')) });
  chmodSync(join(bin, 'docker'), 0o755);
  const run = (image) => weftRun(scenarioFor('', { image }), { env: { ...env, PATH: `${bin}:${process.env.PATH}` } });
  for (let count = 0; count < 2; count++) t.equal((await run('known:1')).log('a'), 'from the engine\n');
  t.equal(readFileSync(join(bin, 'calls'), 'utf8'), 'image\nsave\nimage\n');
  t.match(await run('unknown:2'), { status: 2, stderr: /docker pull unknown:2/ });
});

t.test('a damaged archive is refused, and leaves nothing behind', BUSYBOX, async (t) => {
  const fresh = { XDG_CACHE_HOME: temporaryFolder() };
  const whole = imageOf([busyboxLayer()], shell('true'));
  for (const archive of [whole.subarray(0, 100_000), 'no archive']) {
    t.match(await weftRun(scenarioFor(archive), { env: fresh }), {
      status: 2,
      stderr: /cannot unpack the image .*a\.tar: /,
    });
  }
  const cache = join(fresh.XDG_CACHE_HOME, 'weft/images');
  t.strictSame(existsSync(cache) ? readdirSync(cache) : [], []);
});
