import { packagePath } from '../../src/base/package-path.ts';
import { succeeded } from '../../test/support/command.ts';
import { weftRun } from '../../test/support/weft.ts';
import { brokerMemory } from '../broker-memory.ts';
import { PATIENT } from '../guest.ts';
import { type Row, speedUp } from '../row.ts';

export const ledgerRow: Row = {
  name: 'ledger',
  work: (size) => `the ledger under chaos and its checks for ${size} virtual hours`,
  smallSize: 1,
  target: 'at least 100x, with the same memory at both sizes',
  async measure(hours) {
    const flags = ['--until', `${hours}h`];
    const run = succeeded(await weftRun(packagePath('scenarios/ledger/correct.yaml'), { ...PATIENT, flags }));
    const memory = (await brokerMemory(run)).map((figure) => ({ ...figure, label: "the broker's peak memory" }));
    return [speedUp(run.wallMs, hours * 3_600_000, 'real time'), ...memory];
  },
};
