import assert from 'node:assert';

const NOTE_COUNT = 20;
const url = 'http://server:3000/notes';

for (let index = 1; index <= NOTE_COUNT; index++) {
  const startedMs = performance.now();
  const body = JSON.stringify({ text: `note ${index}` });
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  const { id, at } = await response.json();
  console.log(`${at} ${id} took ${Math.round(performance.now() - startedMs)} ms`);
}

// TCP retransmits, so loss delays notes but drops none.
const notes = await (await fetch(url)).json();
assert.equal(notes.length, NOTE_COUNT);
console.log(`the server has all ${notes.length} notes`);
