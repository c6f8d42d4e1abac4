import t from 'tap';
import { draw, keyOf, subkey } from '../../src/timeline/draw.ts';
import { drawBits64, fate } from '../../src/timeline/fate.ts';

t.test('a draw depends on the seed and its purpose, and on nothing else', async (t) => {
  const draw = (seed, purpose) => drawBits64(fate(seed, purpose));
  t.equal(draw(1n, 'link'), draw(1n, 'link'));
  t.not(draw(1n, 'link'), draw(11n, 'link'));
  t.not(draw(1n, 'link'), draw(1n, 'disk'));
});

t.test('numbered draws are even, and unrelated between neighbouring numbers and keys', async (t) => {
  const key = keyOf('lane');
  const neighbours = {
    numbers: (n) => [draw(key, n), draw(key, n + 1)],
    keys: (n) => [draw(key + n, 0), draw(key + n + 1, 0)],
    'high bits': (n) => [draw(key, n * 2 ** 32), draw(key, n * 2 ** 32 + 1000)],
    subkeys: (n) => [draw(subkey(key, n), 0), draw(subkey(key, n), 1)],
  };
  for (const [name, pairAt] of Object.entries(neighbours)) {
    const cells = Array(256).fill(0);
    for (let n = 0; n < 51_200; n += 2) {
      cells[pairAt(n).reduce((cell, drawn) => cell * 16 + Math.floor(drawn * 16), 0)]++;
    }
    // The 0.1% tails of chi-square with 255 degrees of freedom.
    const chiSquare = cells.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0);
    t.ok(chiSquare > 190 && chiSquare < 331, `${name}: ${chiSquare}`);
  }
});
