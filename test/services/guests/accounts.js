const connectPostgres = require('./connect-postgres.js');

async function main() {
  const pool = await connectPostgres('db', 5432);
  await pool.query('CREATE TABLE accounts AS SELECT 0 AS balance, now() AS changed, gen_random_uuid() AS id');
  // The backends contend for one row, so they wait for and wake each other.
  const deposit = (_, amount) =>
    pool.query(
      `BEGIN; UPDATE accounts SET balance = balance + ${amount}, changed = now(); SELECT pg_sleep(0.1); COMMIT`,
    );
  await Promise.all(Array.from({ length: 20 }, deposit));
  await pool.query('CHECKPOINT');
  console.log(`balance ${(await pool.query('SELECT * FROM accounts')).rows[0].balance}`);
  await pool.end();
}
main();
