const assert = require('node:assert');
const { mkdtemp, readFile, writeFile } = require('node:fs/promises');
const { test } = require('node:test');

test('a file reads back', async () => {
  const path = `${await mkdtemp('/tmp/files-')}/note`;
  await writeFile(path, 'kept');
  assert.equal(await readFile(path, 'utf8'), 'kept');
});
