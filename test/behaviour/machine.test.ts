import t from 'tap';
import { succeeded } from '../support/command.ts';
import { needs } from '../support/needs.ts';
import { weftEval, weftExec, weftRun, writeScenario } from '../support/weft.ts';

const evaluate = async (expression) =>
  JSON.parse(succeeded(await weftEval(`(async () => console.log(JSON.stringify(await (${expression}))))()`)).stdout);
const shell = async (script) => succeeded(await weftExec(['sh', '-ec', script])).stdout;

t.test('Node sees one fixed machine', async (t) => {
  const seen = await evaluate(`{
    user: os.userInfo(),
    cpus: [os.cpus().length, os.availableParallelism(), os.cpus()[0].model],
    memory: [os.totalmem(), os.freemem()],
    load: os.loadavg(),
    kernel: [os.type(), os.release(), os.machine()],
    zone: [Intl.DateTimeFormat().resolvedOptions().timeZone, new Date().getTimezoneOffset()],
    addresses: Object.values(os.networkInterfaces()).flat().map(({ address }) => address).filter(net.isIPv4),
    execPath: process.execPath,
  }`);
  t.strictSame(seen, {
    user: { uid: 1000, gid: 1000, username: 'weft', homedir: '/home/weft', shell: '/bin/sh' },
    cpus: [4, 4, 'Weft virtual CPU'],
    memory: [8 * 2 ** 30, 6 * 2 ** 30],
    load: [0, 0, 0],
    kernel: ['Linux', '6.1.0-weft', 'x86_64'],
    zone: ['UTC', 0],
    addresses: ['127.0.0.1', '127.10.0.1'],
    execPath: process.execPath,
  });
});

t.test('uptime follows virtual time, and CPU time only the work done', async (t) => {
  const [uptime, cpuMicroseconds] = await evaluate(
    'timers.promises.setTimeout(86_400_000).then(() => [os.uptime(), process.cpuUsage().user])',
  );
  t.equal(Math.round(uptime / 60), 1440);
  t.ok(cpuMicroseconds > 0 && cpuMicroseconds < 10e6, `${cpuMicroseconds} µs of CPU time`);
});

t.test('the user owns what it creates and cannot become root', async (t) => {
  t.equal(
    await shell('cd /home/weft; touch note; stat -c %U:%G note /proc/$$; id -un'),
    'weft:weft\nweft:weft\nweft\n',
  );
  t.equal(await evaluate('(async () => process.setuid(0))().catch(({ code }) => code)'), 'EPERM');
});

t.test('each node has its own name', async (t) => {
  const nodes = ['left', 'right'].map((name) => ({ name, program: 'sh', args: ['-c', 'uname -n; cat /etc/hostname'] }));
  const run = succeeded(await weftRun(writeScenario({ nodes })));
  t.strictSame([run.log('left'), run.log('right')], ['left\nleft\n', 'right\nright\n']);
});

t.test("ps lists the node's processes and no others", needs('ps'), async (t) => {
  const listed = await shell('sleep 100 & sleep 1; ps -e -o user=,args= | cut -c1-18; kill $!');
  t.strictSame(
    listed.match(/^weft +\w+/gm).map((line) => line.split(/ +/)[1]),
    ['sh', 'sleep', 'ps', 'cut'],
  );
});

t.test("nothing of the host's /dev and /sys shows", async (t) => {
  t.equal(
    await shell('echo /dev/* /sys/*'),
    `${'fd full null random shm stderr stdin stdout tty urandom zero'.replace(/\w+/g, '/dev/$&')} /sys/devices /sys/fs /sys/kernel\n`,
  );
});

t.test('a host process cannot be seen or signalled', async (t) => {
  const seen = await evaluate(`(async () => process.kill(${process.pid}, 0))().catch(({ code }) => code)`);
  t.equal(seen, 'ESRCH');
});
