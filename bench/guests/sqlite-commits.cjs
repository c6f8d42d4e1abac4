const db = require('better-sqlite3')('commits.db');

db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE entries (amount INTEGER)');
const insert = db.prepare('INSERT INTO entries VALUES (?)');
for (let amount = 0; amount < process.argv[2]; amount++) insert.run(amount);
console.log(db.prepare('SELECT count(*) FROM entries').pluck().get());
db.close();
