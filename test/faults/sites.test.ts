import fc from 'fast-check';
import t from 'tap';
import { fitsShape, generalise } from '../../src/faults/sites/mask.ts';
import { createExchange, noteRequest } from '../../src/faults/sites/requests.ts';
import { readJson } from '../support/folders.ts';
import { commandNode } from '../support/nodes.ts';
import { mapParallel } from '../support/parallel.ts';
import { weftHunt, weftRun, writeScenario } from '../support/weft.ts';

function shapeAfter(...sends) {
  const exchange = createExchange();
  for (const text of sends) {
    if (text === 'a reply') exchange.awaitsReply = false;
    else noteRequest(exchange, text);
  }
  return exchange.request;
}

const resp = (...words) => `*${words.length}\r\n${words.map((word) => `$${word.length}\r\n${word}\r\n`).join('')}`;

t.test('a request is named by what it does, without what varies', async (t) => {
  const shapes = [
    ['POST /v1/charges?key=7 HTTP/1.1\r\nHost: a\r\n\r\n', 'POST /v1/charges'],
    ['GET /orders/1f0c6a52-9c1e-4f0b-8a55-0a1b2c3d4e5f/items/12 HTTP/1.1\r\n', 'GET /orders/#/items/#'],
    [resp('evalsha', '9a8b7c6d5e', '2'), 'EVALSHA'],
    [resp('incr', 'visits:1234'), 'INCR visits:#'],
    [resp('auth', 'hunter'), 'AUTH'],
    ['P\0\0\0\x40\0update "orders" set "status" = $1\0', 'UPDATE "orders"'],
    ['Q\0\0\0\x20select "id", "stock" from "products" where id = 7\0', 'SELECT "products"'],
    ['\x20\0\0\0\x03INSERT INTO users VALUES (1)', 'INSERT users'],
    ['put user17 42\n', 'put user# #'],
  ];
  for (const [bytes, shape] of shapes) t.equal(shapeAfter(bytes), shape);
});

t.test('a body belongs to its request, and what is encrypted is known by its place', async (t) => {
  t.equal(shapeAfter('PUT /a HTTP/1.1\r\n\r\n', 'some body text'), 'PUT /a');
  const record = '\x17\x03\x03\0\x20\x91\xfe';
  t.equal(shapeAfter(record, 'a reply', record, record), '(message 2)');
  t.equal(shapeAfter(...Array(50).fill([record, 'a reply']).flat()), '(a later message)');
});

t.test('shapes stay few under random payloads, and each fits its pattern', async (t) => {
  const payloads = fc.oneof(
    fc.string({ unit: 'binary-ascii', minLength: 1 }),
    fc.base64String({ minLength: 8 }),
    fc.lorem(),
    fc.uuid(),
  );
  for (const wrap of [
    (text) => text,
    (text) => resp('set', text),
    (text) => `GET /files/${encodeURIComponent(text)} HTTP/1.1\r\n`,
  ]) {
    const shapes = [
      ...new Set((await fc.sample(payloads, { seed: 1, numRuns: 2000 })).map((text) => shapeAfter(wrap(text)))),
    ];
    const patterns = generalise(shapes);
    t.ok(new Set(patterns.values()).size <= 3, [...new Set(patterns.values())].slice(0, 5).join());
    t.ok(shapes.every((shape) => fitsShape(patterns.get(shape), shape)));
  }
  t.same([...generalise(['GET /a', 'GET /a/b', 'GET /', 'PUT /a']).values()].sort(), [
    'GET /',
    'GET /a',
    'GET /a/b',
    'PUT /a',
  ]);
});

const SERVER = `http.createServer((request, reply) => (console.log(request.url), reply.end())).listen(80)`;
const client = (paths) => `(async () => { for (const path of ${JSON.stringify(paths)}) {
  await new Promise((done) => http.get('http://api' + path, { agent: false }, (reply) => reply.resume().on('end', done)).on('error', () => done(console.log('lost', path))));
} })()`;

t.test('a fault on a site lands on the same request whatever comes before it, at either end', async (t) => {
  const anchors = [
    { node: 'app', call: 'send', peer: 'api', role: 'client' },
    { node: 'api', call: 'send', peer: 'app', role: 'server' },
  ];
  for (const anchor of anchors) {
    for (const extra of [[], ['/health', '/health']]) {
      const nodes = [
        commandNode('api', ['node', '-e', SERVER]),
        commandNode('app', ['node', '-e', client([...extra, '/pay/1', '/stock', '/pay/2', '/pay/3'])], {
          workload: true,
          start_after: ['api:80'],
        }),
      ];
      const events = [{ on: { ...anchor, request: 'GET /pay/#', nth: 2 }, action: { type: 'reset' } }];
      const path = writeScenario({ nodes, events });
      const [run, overSocket] = await mapParallel(['mailbox', 'socket'], (transport) =>
        weftRun(path, { flags: ['--transport', transport] }),
      );
      t.equal(run.log('app'), 'lost /pay/2\n');
      t.equal(run.result.digest, overSocket.result.digest);
    }
  }
});

t.test('a hunted fault is anchored on a site, and told by it', async (t) => {
  const strict = client(['/stock', '/pay/1']).replace(
    "done(console.log('lost', path))",
    "(path === '/stock' ? done() : process.exit(1))",
  );
  const nodes = [
    commandNode('api', ['node', '-e', SERVER]),
    commandNode('app', ['node', '-e', strict], { workload: true, start_after: ['api:80'] }),
  ];
  const { stdout, out } = await weftHunt([writeScenario({ nodes, chaos: ['reset'] }), '--seeds', '1..64']);
  t.match(
    stdout,
    /Just (before|after) (\w+ (sent|answered|read( the reply to)?) `GET \/pay\/#` (to|from) \w+|\w+'s \w+ (connect|accept) on port 80), that connection ends/,
  );
  t.match(readJson(out, 'failure/schedule.json').events.at(-1), { drawn: 'reset', on: { port: 80 } });
});
