import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { oneTo, sized } from '../support/size.ts';
import { weftExec } from '../support/weft.ts';

/** After SHUT_RD Linux does not announce the room that a read makes, so what follows depends on a probe's timer. */
const UNTIL_A_PROBE = /(?<=([ab])\.shut-rd.*)\1\.drain.*/;
const sequencesIn = ({ stdout }) =>
  stdout.split('\n').map((line) => (line.includes('fill') ? line.replace(UNTIL_A_PROBE, '') : line));

const program = compileGuest('test/net/guests/random-calls.c');

for (const seed of oneTo(sized(1, 25))) {
  t.test(`200 random sequences of socket calls end as on Linux (seed ${seed})`, async (t) => {
    const command = [program, `${seed}`];
    const [native, simulated] = (await Promise.all([runCommand(command), weftExec(command, { seed })])).map(succeeded);
    t.strictSame(sequencesIn(simulated), sequencesIn(native));
    for (const outcome of ['fill EAGAIN', 'drain some', 'drain all', 'ECONNRESET', 'EPIPE', 'ENOTCONN']) {
      t.match(native.stdout, outcome);
    }
  });
}
