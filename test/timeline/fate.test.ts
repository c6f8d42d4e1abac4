import t from 'tap';
import { drawBits64, fate } from '../../src/timeline/fate.ts';

t.test('a draw depends on the seed and its purpose, and on nothing else', async (t) => {
  const draw = (seed, purpose) => drawBits64(fate(seed, purpose));
  t.equal(draw(1n, 'link'), draw(1n, 'link'));
  t.not(draw(1n, 'link'), draw(11n, 'link'));
  t.not(draw(1n, 'link'), draw(1n, 'disk'));
});
