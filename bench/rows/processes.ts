import { packagePath } from '../../src/base/package-path.ts';
import { compareCommand, ONE_CORE } from '../compare.ts';
import { guest } from '../guest.ts';
import type { Row } from '../row.ts';

export const processRows: Row[] = [
  {
    name: 'start',
    work: () => 'node -e 0',
    target: 'at most 5x',
    measure: () => compareCommand([process.execPath, '-e', '0']),
  },
  {
    name: 'compute',
    work: (size) => `${size} rounds of CPU-bound JavaScript`,
    smallSize: 8,
    target: 'at most 1.05x',
    measure: (rounds) => compareCommand(guest('compute.cjs', rounds), { through: ONE_CORE }),
  },
  {
    name: 'allocate',
    work: (size) => `${size} rounds of allocation-heavy JavaScript`,
    smallSize: 100,
    target: 'at most 1.05x',
    measure: (rounds) => compareCommand(guest('allocate.cjs', rounds), { through: ONE_CORE }),
  },
  {
    name: 'pipelines',
    work: (size) => `${size} shell pipelines of three processes`,
    smallSize: 50,
    target: 'none',
    measure: (rounds) =>
      compareCommand(['sh', packagePath('bench/guests/pipeline.sh'), `${rounds}`], { through: ONE_CORE }),
  },
];
