import t from 'tap';
import { succeeded } from '../support/command.ts';
import { needs } from '../support/needs.ts';
import { sameAsLinux } from '../support/same-as-linux.ts';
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
    addresses: ['127.0.0.1', '10.10.0.1'],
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

t.test("/proc shows a process's title, that it is stopped, its sockets and fresh UUIDs", (t) => {
  const source = `
    const read = (path) => fs.readFileSync('/proc/' + path, 'latin1');
    process.title = 'titled';
    console.log(read('self/cmdline').split('\\0')[0], new Set([1, 2, 3].map(() => read('sys/kernel/random/uuid'))).size);
    const server = net.createServer().listen(0, '127.0.0.1', async () => {
      const local = '0100007F:' + server.address().port.toString(16).toUpperCase().padStart(4, '0');
      const client = net.connect(server.address().port, '127.0.0.1');
      const child = child_process.spawn('sleep', ['100']);
      await events.once(server, 'connection');
      child.kill('SIGSTOP');
      while (read(child.pid + '/stat').split(' ')[2] !== 'T') await timers.promises.setTimeout(5);
      const rows = read('net/tcp').split('\\n').map((row) => row.trim().split(/ +/));
      console.log(rows.filter((row) => row.includes(local)).map((row) => row.indexOf(local) + ' ' + row[3]).sort());
      child.kill('SIGKILL');
      process.exit();
    });`;
  return sameAsLinux(t, [process.execPath, '-e', source]);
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
