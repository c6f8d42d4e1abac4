// Writes to the store, reads back after a while and records the history. Its arguments are printed as they are.
const fs = require('node:fs');
const http = require('node:http');
const { json } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');

async function call(f, value) {
  const note = (type, value) => fs.appendFileSync('history', `${JSON.stringify({ process: 0, type, f, value })}\n`);
  note('invoke', value);
  const url = `http://store/${f === 'write' ? `?write=${value}` : ''}`;
  const answer = await json(await new Promise((resolve) => http.get(url, { agent: false }, resolve)));
  note('ok', answer.value);
  console.log(`${f} gave ${answer.value}`);
}

(async () => {
  for (const line of process.argv.slice(2)) console.log(line);
  for (let value = 1; value <= 3; value++) await call('write', value);
  await sleep(400);
  await call('read', null);
})();
