import t from 'tap';
import { SeedSupply } from '../../src/hunt/seeds.ts';
import { seeds } from '../support/size.ts';

t.test('jobs between them take every seed once', async (t) => {
  const [supply, jobs, taken] = [new SeedSupply(5n, 100n), [{}, {}, {}], []];
  for (let turn = 0, seed; (seed = supply.take(jobs[(turn * turn) % 3])) !== undefined; turn++)
    taken.push(Number(seed));
  t.same(
    taken.sort((a, b) => a - b),
    seeds(100).slice(4),
  );
});
