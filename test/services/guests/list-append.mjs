// node list-append.mjs ISOLATION: six sessions append to a few lists and read them.
import pg from 'pg';
import { record } from 'weft/record';

const pool = new pg.Pool({ host: 'db', user: 'app', database: 'postgres' });
while (!(await pool.query('SELECT 1').catch(() => false))) await new Promise((resolve) => setTimeout(resolve, 100));
await pool.query("CREATE TABLE lists AS SELECT id, '{}'::int[] AS items FROM generate_series(0, 99) id");
await pool.query('ALTER TABLE lists ADD PRIMARY KEY (id)');

let elements = 0;
function drawStep() {
  const key = Math.floor(elements / 20 + Math.random() * 4);
  return Math.random() < 0.4 ? ['append', key, ++elements] : ['r', key, null];
}

async function perform(session, [f, key, element]) {
  if (f === 'r') return [f, key, (await session.query('SELECT items FROM lists WHERE id = $1', [key])).rows[0].items];
  await session.query('UPDATE lists SET items = items || $2::int WHERE id = $1', [key, element]);
  return [f, key, element];
}

async function transact(session, steps) {
  const done = [];
  await session.query(`BEGIN ISOLATION LEVEL ${process.argv[2]}`);
  for (const step of steps) done.push(await perform(session, step));
  await session.query('COMMIT');
  return done;
}

async function work() {
  const session = await pool.connect();
  const hadNoEffect = ({ code }) => code?.startsWith('40');
  for (let count = 0; count < 40; count++) {
    const steps = Array.from({ length: 3 }, drawStep);
    const { type } = await record('txn', steps, () => transact(session, steps), { hadNoEffect });
    if (type !== 'ok') await session.query('ROLLBACK');
  }
  session.release();
}

await Promise.all(Array.from({ length: 6 }, work));
await pool.end();
