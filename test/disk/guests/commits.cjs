// Commits numbered rows for ever, and says how many it finds at each start and which it has been promised.
// Usage: commits.cjs sqlite JOURNAL_MODE SYNCHRONOUS | commits.cjs postgres HOST
const { writeSync } = require('node:fs');
const { setTimeout } = require('node:timers/promises');

const say = (text) => writeSync(1, `${text}\n`);
const CREATE = 'CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, body TEXT, revision INTEGER)';
const SURVEY =
  'SELECT count(*) AS count, coalesce(max(id), 0) AS last, coalesce(sum(revision), 0) AS revisions FROM entries';

/** Each transaction appends a row and changes an old one, so that a half-applied one shows in the sums. */
const transaction = (id) => `BEGIN;
  INSERT INTO entries VALUES (${id}, '${'x'.repeat((id * 997) % 6000)}', 0);
  UPDATE entries SET revision = revision + 1 WHERE id = ${Math.ceil(id / 3)};
  COMMIT`;

function reportFound({ count, last, revisions }) {
  say(
    Number(count) === Number(last) && Number(count) === Number(revisions)
      ? `found ${count}`
      : 'damaged: the sums differ',
  );
  return Number(last);
}

async function sqlite(journalMode, synchronous) {
  const db = new (require('better-sqlite3'))('entries.db');
  db.pragma(`synchronous = ${synchronous}`);
  db.pragma(`journal_mode = ${journalMode}`);
  db.pragma('wal_autocheckpoint = 20');
  const integrity = db.pragma('integrity_check', { simple: true });
  if (integrity !== 'ok') throw new Error(integrity);
  db.exec(CREATE);
  // It never rests, so a cut always falls inside a transaction.
  for (let id = reportFound(db.prepare(SURVEY).get()) + 1; ; id++) {
    db.exec(transaction(id));
    say(`committed ${id}`);
  }
}

async function postgres(host) {
  for (; ; await setTimeout(100)) {
    const client = new (require('pg').Client)({
      host,
      user: 'postgres',
      query_timeout: 1000,
      connectionTimeoutMillis: 1000,
    });
    client.on('error', () => {});
    try {
      await client.connect();
      await client.query(CREATE);
      for (let id = reportFound((await client.query(SURVEY)).rows[0]) + 1; ; id++) {
        await client.query(transaction(id));
        say(`committed ${id}`);
        if (id % 25 === 0) await client.query('CHECKPOINT');
      }
    } catch (error) {
      if (error.code?.startsWith('XX')) say(`damaged: ${error.message}`);
      client.connection.stream.destroy();
    }
  }
}

const [kind, ...args] = process.argv.slice(2);
({ sqlite, postgres })[kind](...args).catch((error) => say(`damaged: ${error.message}`));
