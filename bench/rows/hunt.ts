import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/base/package-path.ts';
import { startCommand, succeeded } from '../../test/support/command.ts';
import { temporaryFolder } from '../../test/support/folders.ts';
import { descendants } from '../../test/support/processes.ts';
import { WEFT, weftHunt, weftRun } from '../../test/support/weft.ts';
import { PATIENT } from '../guest.ts';
import { type Row, speedUp } from '../row.ts';

const EXPRESS = packagePath('scenarios/express/scenario.json');
/** A stack with a real database. WEFT_BENCH_STACK names the scenario of another. */
const STACK = process.env.WEFT_BENCH_STACK ?? packagePath('test/services/stacks/postgres.yaml');
const SAMPLE_INTERVAL_MS = 200;

function startHunt(seedCount: number, jobs: number, ...target: string[]) {
  const flags = ['--seeds', `1..${seedCount}`, '--jobs', `${jobs}`, '--out', join(temporaryFolder(), 'hunt')];
  return startCommand([...WEFT, 'hunt', ...flags, ...target], { ...PATIENT, cwd: temporaryFolder() });
}

async function huntMs(seedCount: number, jobs: number): Promise<number> {
  // Its network loses enough packets for about one seed in a thousand to time out.
  const hunt = await startHunt(seedCount, jobs, '--keep-going', '--no-shrink', EXPRESS).ended;
  return (hunt.status === 1 ? hunt : succeeded(hunt)).wallMs;
}

async function huntStack(...flags: string[]) {
  const { summary, stderr } = await weftHunt([STACK, '--keep-going', '--no-shrink', ...flags], PATIENT);
  if (!summary) throw new Error(stderr);
  return summary;
}

/** The job and its guests, with each shared page counted once. Empty before it has started and after it has ended. */
function jobMegabytes(huntPid: number): number[] {
  const sizes = descendants(huntPid).map((pid) => {
    try {
      return Number(/Pss:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0);
    } catch {
      return 0;
    }
  });
  return sizes.length > 0 ? [(sizes.reduce((sum, size) => sum + size) * 1024) / 1e6] : [];
}

export const huntRows: Row[] = [
  {
    name: 'hunt',
    work: (size) => `each of ${size} hunted seeds of the Express scenario, on one job`,
    smallSize: 20,
    target: 'at least 8x',
    async measure(seedCount) {
      const seedMs = (await huntMs(seedCount, 1)) / seedCount;
      return [speedUp(seedMs, succeeded(await weftRun(EXPRESS)).wallMs, 'a separate run')];
    },
  },
  {
    name: 'stack',
    work: () => 'a hunted run of a stack under reset, latency and pause, on one job, once it has booted',
    target: 'at least 10x',
    async measure() {
      const flags = ['--chaos', 'reset,latency,pause', '--jobs', '1'];
      const [few, many] = [await huntStack('--seeds', '1..4', ...flags), await huntStack('--seeds', '1..36', ...flags)];
      const seedMs = (many.search_ms - few.search_ms) / (many.runs - few.runs);
      return [speedUp(seedMs, (await weftRun(STACK, PATIENT)).wallMs, 'a separate run without chaos')];
    },
  },
  {
    name: 'stack-minute',
    work: () => 'a stack under all chaos, for 60 s on two jobs, its boot included',
    target: 'at least 100 runs',
    async measure() {
      const { runs, forked_runs } = await huntStack('--chaos', 'all', '--budget', '60s', '--jobs', '2');
      return [{ value: runs, unit: ' runs', detail: `${forked_runs} were forks` }];
    },
  },
  {
    name: 'jobs',
    work: (size) => `${size} seeds of the Express scenario on two jobs`,
    smallSize: 127,
    target: 'at least 1.7x',
    measure: async (seedCount) => [speedUp(await huntMs(seedCount, 2), await huntMs(seedCount, 1), 'one job')],
  },
  {
    name: 'hunt-memory',
    work: (size) => `the peak memory of a job and its guests over ${size} seeds`,
    smallSize: 1000,
    target: 'flat',
    async measure(seedCount) {
      const source = 'setTimeout(() => fs.writeFileSync("note", "text"), 100)';
      const { child, ended } = startHunt(
        seedCount,
        1,
        '--chaos',
        'pause',
        '--boot-seed',
        '0',
        '--',
        process.execPath,
        '-e',
        source,
      );
      const samples: number[] = [];
      const timer = setInterval(() => samples.push(...jobMegabytes(child.pid!)), SAMPLE_INTERVAL_MS);
      succeeded(await ended.finally(() => clearInterval(timer)));
      const firstHalf = Math.max(...samples.slice(0, samples.length / 2));
      return [{ value: Math.max(...samples), unit: ' MB', detail: `${firstHalf.toFixed(0)} MB in the first half` }];
    },
  },
];
