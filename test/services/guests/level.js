const { randomBytes } = require('node:crypto');
const { ClassicLevel } = require('classic-level');

async function main() {
  // So small a buffer keeps LevelDB's compaction thread at work.
  const db = new ClassicLevel('level', { writeBufferSize: 65_536 });
  for (let key = 0; key < 300; key++) await db.put(`${key}`, randomBytes(1000).toString('hex'));
  await db.batch(['1', '2'].map((key) => ({ type: 'del', key })));
  await db.compactRange('0', 'z');
  await db.close();
  await db.open();
  console.log(`${(await db.keys().all()).length} keys`);
  await db.close();
}
main();
