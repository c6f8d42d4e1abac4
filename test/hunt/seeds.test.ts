import t from 'tap';
import { SeedSupply } from '../../src/hunt/seeds.ts';
import { oneTo } from '../support/size.ts';

t.test('jobs between them take every seed once', async (t) => {
  const supply = new SeedSupply(5n, 100n);
  const jobs = [{}, {}, {}];
  const taken = [];
  // Squares make the turns uneven: one job asks twice as often as another, and the third never does.
  for (let turn = 0, seed; (seed = supply.take(jobs[(turn * turn) % 3])) !== undefined; turn++) {
    taken.push(Number(seed));
  }
  t.same(
    taken.sort((a, b) => a - b),
    oneTo(100).slice(4),
  );
});
