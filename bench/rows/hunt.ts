import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/base/package-path.ts';
import { startCommand, succeeded } from '../../test/support/command.ts';
import { temporaryFolder } from '../../test/support/folders.ts';
import { WEFT, weftRun } from '../../test/support/weft.ts';
import { PATIENT } from '../guest.ts';
import { type Row, speedUp } from '../row.ts';

const EXPRESS = packagePath('scenarios/express/scenario.json');
const SAMPLE_INTERVAL_MS = 200;

function startHunt(seedCount: number, jobs: number, ...target: string[]) {
  const flags = ['--seeds', `1..${seedCount}`, '--jobs', `${jobs}`, '--out', join(temporaryFolder(), 'hunt')];
  return startCommand([...WEFT, 'hunt', ...flags, ...target], { ...PATIENT, cwd: temporaryFolder() });
}

async function huntMs(seedCount: number, jobs: number): Promise<number> {
  return succeeded(await startHunt(seedCount, jobs, EXPRESS).ended).wallMs;
}

/** Empty before the job has started and after it has ended. */
function jobMegabytes(huntPid: number): number[] {
  try {
    const jobPid = parseInt(readFileSync(`/proc/${huntPid}/task/${huntPid}/children`, 'utf8'));
    return [(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${jobPid}/status`, 'utf8'))![1]) * 1024) / 1e6];
  } catch {
    return [];
  }
}

export const huntRows: Row[] = [
  {
    name: 'hunt',
    work: (size) => `each of ${size} hunted seeds of the Express scenario, on one job`,
    smallSize: 20,
    target: 'at least 6x',
    async measure(seedCount) {
      const seedMs = (await huntMs(seedCount, 1)) / seedCount;
      return [speedUp(seedMs, succeeded(await weftRun(EXPRESS)).wallMs, 'a separate run')];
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
    work: (size) => `a job's peak memory over ${size} seeds`,
    smallSize: 1000,
    target: 'flat',
    async measure(seedCount) {
      const source = 'setTimeout(() => fs.writeFileSync("note", "text"), 100)';
      const { child, ended } = startHunt(seedCount, 1, '--chaos', 'pause', '--', process.execPath, '-e', source);
      const samples: number[] = [];
      const timer = setInterval(() => samples.push(...jobMegabytes(child.pid!)), SAMPLE_INTERVAL_MS);
      succeeded(await ended.finally(() => clearInterval(timer)));
      const firstHalf = Math.max(...samples.slice(0, samples.length / 2));
      return [{ value: Math.max(...samples), unit: ' MB', detail: `${firstHalf.toFixed(0)} MB in the first half` }];
    },
  },
];
