// Each guest prints what it observes, and Linux's output is the expected one.
import { readdirSync } from 'node:fs';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { compileGuest } from '../support/c-guest.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { oneTo, sized } from '../support/size.ts';
import { weftExec } from '../support/weft.ts';

const GUESTS = 'test/linux/guests';

function linesByCase(stdout) {
  const sections = stdout.split(/^# /m).slice(1);
  return new Map(sections.map((section) => section.split('\n')).map(([name, ...lines]) => [name, lines]));
}

for (const source of readdirSync(packagePath(GUESTS)).filter((name) => name.endsWith('.c'))) {
  t.test(`${source} behaves as on Linux`, async (t) => {
    const program = compileGuest(`${GUESTS}/${source}`, ['-lm']);
    const expected = linesByCase(succeeded(await runCommand([program], { cwd: temporaryFolder() })).stdout);
    t.ok(expected.size > 0, 'has cases');

    const cwd = temporaryFolder();
    for (const seed of oneTo(sized(2, 20))) {
      const [mailbox, socket] = await Promise.all(
        ['mailbox', 'socket'].map((name) => weftExec([program], { cwd, seed, flags: ['--transport', name] })),
      );
      const observed = linesByCase(mailbox.stdout);
      for (const [name, lines] of expected) {
        t.strictSame(observed.get(name), lines, `${name.replaceAll('_', ' ')} (seed ${seed})`);
      }
      t.equal(mailbox.result.verdict, 'passed', 'makes only calls that Weft models', { stderr: mailbox.stderr });
      t.equal(socket.result.digest, mailbox.result.digest, 'both transports give one digest');
    }
  });
}
