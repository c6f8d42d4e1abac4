const assert = require('node:assert');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');

test('an hour passes', async () => {
  const before = Date.now();
  await setTimeout(3_600_000);
  assert.equal(Math.round((Date.now() - before) / 60_000), 60);
});
