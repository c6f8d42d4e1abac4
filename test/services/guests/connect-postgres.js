const { setTimeout } = require('node:timers/promises');
const { Pool } = require('pg');

const STARTING_UP = '57P03';

/** PostgreSQL listens before it is ready for queries. */
module.exports = async function connectPostgres(host, port) {
  const pool = new Pool({ host, port, user: 'postgres', max: 4 });
  for (;;) {
    try {
      await pool.query('SELECT 1');
      return pool;
    } catch (error) {
      if (error.code !== STARTING_UP) throw error;
      await setTimeout(50);
    }
  }
};
