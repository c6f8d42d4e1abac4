import fc from 'fast-check';
import t from 'tap';
import { formatDuration, parseDuration, roughDuration } from '../../src/spec/duration.ts';
import { SECOND } from '../../src/timeline/time.ts';

t.test('durations are exact in both directions', async (t) => {
  t.strictSame(['1.5s', '-90s', '2h', '1e3', ' 7 µs '].map(parseDuration), [
    1_500_000_000n,
    -90n * SECOND,
    7200n * SECOND,
    1000n,
    7000n,
  ]);
  t.same([0n, 1_500_000n, 90n * SECOND, 120n * SECOND].map(formatDuration), ['0s', '1.5ms', '90s', '2m']);
  t.same([1_234_567n, 90n * SECOND, 9000n * SECOND].map(roughDuration), ['1.23ms', '90s', '2.5h']);
  t.throws(() => parseDuration(1.5), /add a unit, such as "1.5s"/);
  const anyDuration = fc.bigInt(1n - 2n ** 64n, 2n ** 64n - 1n);
  await fc.assert(
    fc.property(anyDuration, (ns) => parseDuration(formatDuration(ns)) === ns),
    { seed: 1, numRuns: 1000 },
  );
});
