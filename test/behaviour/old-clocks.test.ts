import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { weftExec } from '../support/weft.ts';

t.test('the vsyscall page tells virtual time, and a file is dated by the last tick', async (t) => {
  const flags = ['--start-time', '2001-09-09T01:46:40Z'];
  const { stdout } = await weftExec([compileGuest('test/behaviour/guests/old-clocks.c')], { flags });
  t.match(
    stdout,
    /^(the page says 1000000000 and 1000000000|there is no page)\nsome dates precede the clock, in order\n$/,
  );
});
