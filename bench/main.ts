// Prints each figure beside the baseline that was measured with it.
import { availableParallelism, cpus, release } from 'node:os';
import { parseArgs } from 'node:util';
import type { Figure, Row } from './row.ts';
import { databaseRows } from './rows/databases.ts';
import { diskRows } from './rows/disk.ts';
import { historyRow } from './rows/histories.ts';
import { huntRows } from './rows/hunt.ts';
import { ledgerRow } from './rows/ledger.ts';
import { networkRows } from './rows/network.ts';
import { processRows } from './rows/processes.ts';
import { timeRows } from './rows/time.ts';

const ROWS = [
  ...networkRows,
  ...databaseRows,
  ...timeRows,
  ...processRows,
  ...diskRows,
  ...huntRows,
  historyRow,
  ledgerRow,
];
const SCALES: Record<string, number[]> = { small: [1], large: [10], both: [1, 10] };
const USAGE = `usage: npm run bench -- [ROW...] [--size small|large|both] [--repeat N]
  ROW        ${ROWS.map(({ name }) => name).join(', ')}
  --size     large is ten times small (default: both)
  --repeat   prints the median of this many measurements (default: 3)`;

async function median(row: Row, size: number, repeat: number): Promise<Figure[]> {
  const measurements: Figure[][] = [];
  while (measurements.length < repeat) measurements.push(await row.measure(size));
  return measurements.sort(([a], [b]) => a!.value - b!.value)[Math.floor(repeat / 2)]!;
}

function figureLine({ label, value, unit, detail }: Figure, work: string): string {
  const shown = `${value.toFixed(value < 100 ? 2 : 0)}${unit}`;
  return `  ${shown.padEnd(15)} ${label ?? work} (${detail})`;
}

async function printRows(rows: Row[], scales: number[], repeat: number): Promise<void> {
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Linux ${release()}, Node ${process.version}`);
  for (const row of rows) {
    console.log(`\n${row.name}, target: ${row.target}`);
    const { smallSize } = row;
    for (const size of smallSize === undefined ? [1] : scales.map((scale) => scale * smallSize)) {
      try {
        for (const figure of await median(row, size, repeat)) console.log(figureLine(figure, row.work(size)));
      } catch (error) {
        console.log(`  failed: ${row.work(size)}: ${(error as Error).message}`);
        process.exitCode = 1;
      }
    }
  }
}

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string', default: 'both' }, repeat: { type: 'string', default: '3' } },
});
const rows = names.length === 0 ? ROWS : ROWS.filter(({ name }) => names.includes(name));
const scales = SCALES[values.size];
const repeat = Number(values.repeat);
if (scales && repeat >= 1 && rows.length >= names.length) void printRows(rows, scales, repeat);
else {
  console.error(USAGE);
  process.exitCode = 2;
}
