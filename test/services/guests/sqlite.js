const Database = require('better-sqlite3');

const open = () => new Database('ledger.db');
const writer = open();
writer.pragma('journal_mode = WAL');
writer.exec('CREATE TABLE entries (amount INTEGER, nonce BLOB, at TEXT)');
const insert = writer.prepare("INSERT INTO entries VALUES (?, randomblob(100), datetime('now'))");
for (let amount = 1; amount <= 200; amount++) insert.run(amount);
writer.close();

const reader = open();
const total = reader.prepare('SELECT sum(amount) FROM entries').pluck().get();
console.log(`total ${total}, integrity ${reader.pragma('integrity_check', { simple: true })}`);
