import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { LABELS_PX } from '../../src/report/page/layout.ts';
import { succeeded } from '../support/command.ts';
import { findProgram, needs } from '../support/needs.ts';
import { weft, weftRun, writeScenario } from '../support/weft.ts';

const HOSTILE = [
  '</script><script>window.broken = true</script>',
  '<img src=x onerror="window.broken = true">',
  '<!-- <script> $& \u2028 ${1}',
];
const guest = (name) => readFileSync(packagePath('test/report/guests', name), 'utf8');

const lostWrite = writeScenario(
  {
    nodes: [
      { name: 'store', program: 'node', args: ['store.cjs'] },
      { name: 'client', program: 'node', args: ['client.cjs', ...HOSTILE], workload: true, start_after: ['store:80'] },
    ],
    network: { latency: 'uniform:5ms-15ms' },
    events: [{ at: '300ms', for: '100ms', action: { type: 'crash', node: 'store' } }],
    checks: {
      sample: { http: { port: 80, path: '/' }, nodes: ['store'], every: '100ms' },
      linearizable: { model: 'register', history: 'history' },
    },
  },
  { 'store.cjs': guest('store.cjs'), 'client.cjs': guest('client.cjs') },
);

const soak = writeScenario(
  { nodes: [{ name: 'ticker', program: 'node', args: ['ticker.cjs'] }] },
  {
    'ticker.cjs': `
      let ticks = 0;
      setInterval(() => {
        require('fs').writeSync(1, 'tick ' + ++ticks + '.\\n');
        if (ticks === 12000) process.exit(1);
      }, 100);`,
  },
);

t.test('the report page works in a real browser', needs('chromium'), async (t) => {
  const [browser, run, soaked] = await Promise.all([
    chromium.launch({ executablePath: findProgram('chromium') }),
    weftRun(lostWrite),
    weftRun(soak),
  ]);
  t.teardown(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || troubles.push(request.url()));
  const open = ({ out }) => page.goto(pathToFileURL(join(out, 'report.html')).href);
  const text = (selector) => page.textContent(selector);
  const span = async () => (await text('#span')).split(' to ').map(parseFloat);
  async function found(query) {
    await page.fill('#search', query);
    return page.locator('.row > :last-child').allTextContents();
  }

  await t.test('a failure writes it unasked, and it opens with what broke and why', async (t) => {
    t.match(run.stdout, `the report is ${run.out}/report.html`);
    await open(run);
    t.equal(await text('h1'), run.result.reason);
    t.match(await text('#faults'), /At 300ms, .*store/);
    t.equal(await text('#replay'), `weft replay ${run.out}`);
    t.match(await text('.operation.unexplained'), 'read() -> 0');
    t.match(await page.locator('.operation.before').last().textContent(), 'write(3)');
  });

  await t.test('it shows messages, samples, what a power cut discarded, and logs in order of time', async (t) => {
    t.match(await found('write=2'), [/^tcp \d+→80 \d+ B HTTP GET \/\?write=2$/]);
    t.match(await found('{"value":3}'), ['{"value":3}']);
    t.match((await found('the power cut')).join(), /\/value/);
    t.same(await found('lost power'), ['lost power']);
    for (const kind of ['messages', 'dropped', 'samples', 'faults', 'power cuts', 'starts and stops']) {
      await page.getByLabel(kind).uncheck();
    }
    t.same((await found('')).slice(-4), ['stored 3', 'write gave 3', 'starting with 0', 'read gave 0']);
    await page.getByLabel('client').uncheck();
    t.same(await found('store log stored 3'), ['stored 3']);
  });

  await t.test("guests' output is only ever text", async (t) => {
    await open(run);
    for (const line of HOSTILE) t.same(await found(line), [line]);
    t.equal(await page.evaluate('window.broken'), undefined);
    t.equal(await page.locator('img').count(), 0);
  });

  await t.test('the keyboard searches, selects, zooms and pans', async (t) => {
    await open(run);
    await page.keyboard.type('/stored ');
    await page.keyboard.press('Enter');
    for (const key of ['Home', 'ArrowDown', '0']) await page.keyboard.press(key);
    t.match(await text('#selected'), /store\nstored 2$/);
    const [, wholeSeconds] = await span();
    await page.keyboard.press('+');
    const [fromSeconds, toSeconds] = await span();
    t.ok(Math.abs(toSeconds - fromSeconds - wholeSeconds / 2) < 1e-5);
    await page.keyboard.press('ArrowRight');
    t.ok((await span())[0] > fromSeconds);
  });

  await t.test('a click on the timeline selects what is there, and a drag pans', async (t) => {
    await found('lost power');
    await page.click('#ending');
    await page.click('#whole');
    await page.keyboard.press('+');
    const box = await page.locator('#timeline').boundingBox();
    const [fromSeconds, toSeconds] = await span();
    const x = box.x + LABELS_PX + ((0.3 - fromSeconds) / (toSeconds - fromSeconds)) * (box.width - LABELS_PX);
    const y = box.y + 70;
    await found('');
    await page.press('#list', 'ArrowDown');
    await page.mouse.click(x, y);
    t.match(await text('#selected'), /^0.300000000s store\n(lost power|At 300ms)/);
    await page.mouse.down();
    await page.mouse.move(x - 100, y);
    await page.mouse.up();
    t.ok((await span())[0] > fromSeconds);
  });

  await t.test("a node's name picks out its events, and an event has a link", async (t) => {
    await open(run);
    await page.click('#timeline', { position: { x: 20, y: 70 } });
    t.same([await found('stored 3'), await found('read gave')], [['stored 3'], []]);
    await found('stored 2');
    const link = await page.getAttribute('#selected a', 'href');
    await page.goto('about:blank');
    await page.goto(`${pathToFileURL(join(run.out, 'report.html')).href}${link}`);
    t.match(await text('#selected'), /stored 2$/);
  });

  await t.test('what the power cut did is at the top, and the selection and the text are in sight', async (t) => {
    t.match(await text('#diagnosis'), /^the last power cut:\n.*value/);
    for (const [width, height] of [
      [390, 800],
      [1280, 800],
    ]) {
      await page.setViewportSize({ width, height });
      await page.locator('#list').scrollIntoViewIfNeeded();
      const selected = await page.locator('#selected').boundingBox();
      t.ok(selected.y + selected.height <= height + 1);
      t.ok((await page.locator('.row > :last-child').first().boundingBox()).width > 300);
    }
  });

  await t.test('the timeline follows light and dark', async (t) => {
    const corner = `document.querySelector('canvas').getContext('2d').getImageData(2, 2, 1, 1).data[0]`;
    t.ok((await page.evaluate<number>(corner)) > 200);
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.waitForFunction(new Function(`return ${corner} < 50`) as () => boolean);
  });

  await t.test('a long run shows its ending, and --at an earlier time', async (t) => {
    await open(soaked);
    t.match(await text('#omissions'), 'Log lines before 3.3');
    t.ok((await page.locator('.row').count()) < 50);
    t.same([await found('tick 12000.'), await found('tick 7.')], [['tick 12000.'], []]);
    succeeded(await weft(['report', soaked.out, '--at', '10s']));
    await open(soaked);
    t.same([await found('tick 12000.'), await found('tick 7.')], [[], ['tick 7.']]);
  });

  await t.test('weft report gives the same page after the code has changed', async (t) => {
    const path = join(run.out, 'report.html');
    const first = readFileSync(path, 'utf8');
    rmSync(path);
    writeFileSync(join(dirname(lostWrite), 'store.cjs'), 'process.exit(9)');
    t.equal(succeeded(await weft(['report', run.out])).stdout, `${path}\n`);
    t.equal(readFileSync(path, 'utf8'), first);
    t.match(await weft(['report', run.out, '--at', '1s']), { status: 4, stderr: /digest now differs/ });
  });

  await t.test('a folder without detail still gets its summary', async (t) => {
    rmSync(join(run.out, 'detail'), { recursive: true });
    succeeded(await weft(['report', run.out]));
    await open(run);
    t.equal(await text('h1'), run.result.reason);
    t.match(await text('#omissions'), 'no record of messages');
  });

  t.same(troubles, [], 'no page had an error or asked for another file');
});
