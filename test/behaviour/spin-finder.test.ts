import t from 'tap';
import { SpinFinder } from '../../src/host/spins.ts';
import { MILLISECOND, SECOND } from '../../src/timeline/time.ts';

/** Plays a guest that is in a loop, from instruction `first` on. Returns where it was parked, and the steps that took. */
function examine(finder, { length, first = 0, stateAt = () => ({}), quietNs = SECOND }) {
  let taken = 0;
  const step = () => {
    const address = BigInt((first + ++taken) % length);
    const lap = BigInt(Math.floor((first + taken) / length));
    return { address, generalHash: (address * 7n + 3n) % 1009n, otherHash: 0n, ...stateAt(lap) };
  };
  for (let steps = [], order; (order = finder.orderFor({ quietNs, address: BigInt(first), steps }));) {
    steps = Array.from({ length: order.steps }, step);
    if (order.park) return { parkedAt: steps.at(-1).address, taken };
  }
  return { taken };
}

t.test('a spin is parked at one instruction, wherever it was caught', async (t) => {
  for (const length of [1, 2, 37, 500]) {
    const places = [0, 1, length - 1].map((first) => examine(new SpinFinder(), { length, first }).parkedAt);
    t.type(places[0], 'bigint');
    t.equal(new Set(places).size, 1, `${length} instructions`);
  }
});

t.test('a loop that changes a register or memory is at work', async (t) => {
  for (const field of ['generalHash', 'otherHash']) {
    t.equal(examine(new SpinFinder(), { length: 5, stateAt: (lap) => ({ [field]: lap }) }).parkedAt, undefined, field);
  }
});

t.test('a long computation is stepped less and less often, until it makes a call', async (t) => {
  const finder = new SpinFinder();
  const looksAt = (ms) => examine(finder, { length: 10_000, quietNs: BigInt(ms) * MILLISECOND }).taken > 0;
  t.same([10, 20, 30, 40, 70, 80].filter(looksAt), [20, 40, 80]);
  finder.noteCall();
  t.ok(looksAt(20));
});

t.test('a spin that is known is parked without a wait', async (t) => {
  const finder = new SpinFinder();
  t.equal(examine(finder, { length: 9, quietNs: 0n }).parkedAt, undefined);
  const { parkedAt } = examine(finder, { length: 9 });
  finder.noteCall();
  t.equal(examine(finder, { length: 9, first: 4, quietNs: 0n }).parkedAt, parkedAt);
});
