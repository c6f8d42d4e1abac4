// `npm start`: hunts a real bug, replays it, and shows that its fix survives the same hunt.
import { spawnSync } from 'node:child_process';
import { EXIT } from '../src/base/exit-status.ts';

const FOUND = '.weft/demo';

function step(title: string, expectedStatus: number, ...args: string[]): void {
  console.log(`\n# ${title}\n$ weft ${args.join(' ')}`);
  const { status } = spawnSync(process.execPath, ['bin/weft.cjs', ...args], { stdio: 'inherit' });
  if (status === expectedStatus) return;
  console.error(`That should have ended with status ${expectedStatus}, not ${status}.`);
  process.exit(1);
}

step(
  "Look for a race in Node's HTTP keep-alive, given only: latency",
  EXIT.failed,
  'hunt',
  '--seeds',
  '1..',
  'scenarios/keep-alive/buggy.yaml',
  '--out',
  FOUND,
);
step('It fails the same way every time', EXIT.failed, 'replay', `${FOUND}/failure`);
step('The fixed client passes', EXIT.passed, 'hunt', 'scenarios/keep-alive/fixed.yaml', '--seeds', '1..30');
