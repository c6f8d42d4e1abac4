import fc from 'fast-check';
import t from 'tap';
import { affordableBytes, createExtents, setExtent } from '../../src/disk/extents.ts';

const FILE_BYTES = 40;

t.test('extents agree with a flag for each byte', async (t) => {
  const step = fc.tuple(fc.nat(30), fc.nat(10), fc.boolean(), fc.nat(10));
  const agrees = fc.property(fc.array(step), (steps) => {
    const extents = createExtents(0);
    const flags = Array(FILE_BYTES).fill(false);
    return steps.every(([start, length, allocated, freeBytes]) => {
      setExtent(extents, start, start + length, allocated);
      flags.fill(allocated, start, start + length);
      const unaffordable = flags.findIndex(
        (_, at) => flags.slice(0, at + 1).filter((flag) => !flag).length > freeBytes,
      );
      return (
        extents.totalBytes === flags.filter(Boolean).length &&
        affordableBytes(extents, 0, FILE_BYTES, freeBytes) === (unaffordable < 0 ? FILE_BYTES : unaffordable)
      );
    });
  });
  await t.resolves(fc.assert(agrees, { seed: 1, numRuns: 500 }));
});
