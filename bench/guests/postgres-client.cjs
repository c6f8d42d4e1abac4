const connectPostgres = require('../../test/services/guests/connect-postgres.js');

async function main(host, port, count) {
  const pool = await connectPostgres(host, port);
  let total = 0;
  for (let round = 0; round < count; round++) total += (await pool.query('SELECT $1::int AS n', [round])).rows[0].n;
  console.log(total);
  await pool.end();
}
main(...process.argv.slice(2));
