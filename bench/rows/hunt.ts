import { join } from 'node:path';
import { packagePath } from '../../src/base/package-path.ts';
import { succeeded } from '../../test/support/command.ts';
import { temporaryFolder } from '../../test/support/folders.ts';
import { weft, weftRun } from '../../test/support/weft.ts';
import { PATIENT } from '../compare.ts';
import { type Row, speedUp } from '../row.ts';

export const huntRow: Row = {
  name: 'hunt',
  work: (size) => `each of ${size} hunted seeds of the Express scenario, on one job`,
  smallSize: 20,
  target: 'at least 6x',
  async measure(seedCount) {
    const scenario = packagePath('scenarios/express/scenario.json');
    const flags = ['--seeds', `1..${seedCount}`, '--jobs', '1', '--out', join(temporaryFolder(), 'hunt')];
    const hunt = succeeded(await weft(['hunt', scenario, ...flags], PATIENT));
    const single = succeeded(await weftRun(scenario));
    return [speedUp(hunt.wallMs / seedCount, single.wallMs, 'a separate run')];
  },
};
