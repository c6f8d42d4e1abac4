import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { drawInteger, fate } from '../../src/timeline/fate.ts';
import { succeeded } from '../../test/support/command.ts';
import { temporaryFolder } from '../../test/support/folders.ts';
import { weft } from '../../test/support/weft.ts';
import { type Row, seconds } from '../row.ts';

const LIVE_KEYS = 8;
const APPENDS_TO_A_KEY = 16;

/** Of a store that runs them one by one, so the whole of it must be searched. */
function transactionsOf(count: number): string {
  const draw = fate(1n, 'history');
  const lists = Array.from({ length: LIVE_KEYS }, (_, key) => ({ key, elements: [] as number[] }));
  let last = LIVE_KEYS;
  function step() {
    const at = drawInteger(draw, LIVE_KEYS);
    if (lists[at]!.elements.length === APPENDS_TO_A_KEY) lists[at] = { key: last++, elements: [] };
    const { key, elements } = lists[at]!;
    return draw() < 0.5 ? ['r', key, [...elements]] : ['append', key, elements[elements.push(last++) - 1]];
  }
  const lines = Array.from({ length: count }, (_, at) => {
    const done = [step(), step(), step()];
    const asked = done.map(([f, key, value]) => [f, key, f === 'r' ? null : value]);
    const line = (type: string, value: unknown) => JSON.stringify({ process: at % 10, type, f: 'txn', value });
    return `${line('invoke', asked)}\n${line('ok', done)}`;
  });
  return lines.join('\n');
}

export const historyRow: Row = {
  name: 'history',
  smallSize: 100_000,
  work: (count) => `weft check of ${count} transactions on lists`,
  target: '5 s for 100,000, and in proportion',
  async measure(count) {
    const path = join(temporaryFolder({ 'history.jsonl': transactionsOf(count) }), 'history.jsonl');
    const { wallMs } = succeeded(await weft(['check', '--model', 'list-append', path], { timeoutMs: 600_000 }));
    const startMs = performance.now();
    for (const line of readFileSync(path, 'utf8').split('\n')) JSON.parse(line);
    return [{ value: wallMs / 1000, unit: ' s', detail: `only parsing it ${seconds(performance.now() - startMs)}` }];
  },
};
