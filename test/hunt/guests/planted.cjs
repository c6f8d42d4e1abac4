// Tests that pass on most machines on most days, for any runner that has `it`.
const assert = require('node:assert');
const { pbkdf2Sync } = require('node:crypto');
const { readFile } = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');

const it = globalThis.it ?? require('node:test').it;

it('two reads racing', async () => {
  const order = [];
  const read = (name) => readFile(name).then(() => order.push(name));
  await Promise.all([read('a.txt'), sleep(2).then(() => read('b.txt'))]);
  assert.strictEqual(order[0], 'a.txt');
});

it('sleep and hope', async () => {
  let text;
  void readFile('c.txt', 'utf8').then((read) => (text = read));
  await sleep(20);
  assert.strictEqual(text, 'c');
});

it('a CPU deadline', () => {
  const startedMs = Date.now();
  pbkdf2Sync('secret', 'salt', 150_000, 64, 'sha512');
  assert.ok(Date.now() - startedMs < 50, 'too slow');
});

it('month end', () => {
  const date = new Date();
  const month = date.getUTCMonth();
  date.setUTCMonth(month + 1);
  assert.strictEqual(date.getUTCMonth(), (month + 1) % 12);
});

it('time zone', () => {
  assert.strictEqual(new Date(2024, 0, 15).toISOString().slice(0, 10), '2024-01-15');
});

it('a rare draw', () => {
  assert.ok(Math.random() > 0.02, 'unlucky');
});

it('always broken', () => {
  assert.strictEqual(1, 2);
});

it('sound', async () => {
  assert.strictEqual(await readFile('a.txt', 'utf8'), 'a');
});
