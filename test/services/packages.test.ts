import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import t from 'tap';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { repeats } from '../support/repeats.ts';
import { servicesFolder } from '../support/services.ts';
import { sized } from '../support/size.ts';
import { weftExec } from '../support/weft.ts';

const guests = join(servicesFolder(), 'guests');
const node = process.execPath;

async function works(t, command, expected, { cwd = guests, flags = [] } = {}) {
  const run = await repeats(t, sized(2, 10), (transport) =>
    weftExec(command, { cwd, flags: [...flags, ...transport] }),
  );
  t.match(run.stdout, expected);
  t.equal(run.result.verdict, 'passed', 'makes only calls that Weft models', { stderr: run.stderr });
}

t.test('Express serves concurrent fetches', (t) => works(t, [node, 'express.js'], '20 orders for 190 items'));

t.test('Fastify serves HTTP/2 over TLS', needs('openssl'), (t) => {
  const [key, certificate] = ['key', 'certificate'].map((name) => join(temporaryFolder(), `${name}.pem`));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'pipe' });
  const flags = ['--start-time', new Date(Date.now() + 3_600_000).toISOString()];
  return works(t, [node, 'fastify.js', key, certificate], '1,4,9,16 over h2 and TLSv1.3', { flags });
});

t.test('ws broadcasts compressed messages', (t) => works(t, [node, 'ws.js'], 'heard 012,012,012'));

t.test('gRPC streams both ways', (t) => works(t, [node, 'grpc.js'], 'totals 1,3,6,10'));

t.test('Piscina spreads work over Workers', (t) =>
  works(t, [node, 'piscina.js'], 'fibonacci 6765,10946,17711,28657,46368,75025'),
);

t.test('cluster hands connections to its workers', (t) =>
  works(t, [node, 'cluster.js'], '2 workers answered and exited with 0,0'),
);

t.test('npm start runs a pipeline through a shell', needs('npm'), (t) =>
  works(t, ['npm', 'start', '--no-update-notifier'], '20 ORDERS FOR 190 ITEMS', { cwd: join(guests, 'npm-start') }),
);

t.test('node --test runs files in child processes', (t) =>
  works(t, [node, '--test', '--test-reporter=tap', 'node-test/timers.js', 'node-test/files.js'], '# pass 2'),
);

t.test('tsx compiles through esbuild, a static Go program', (t) =>
  works(t, ['../node_modules/.bin/tsx', '--no-cache', 'tsx/main.ts'], 'Square of 49'),
);

t.test('better-sqlite3 keeps a ledger', (t) => works(t, [node, 'sqlite.js'], 'total 20100, integrity ok'));

t.test('classic-level writes, compacts and reopens', (t) => works(t, [node, 'level.js'], '298 keys'));
