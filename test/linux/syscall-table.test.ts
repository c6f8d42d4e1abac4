import { readFileSync } from 'node:fs';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { handlerOf } from '../../src/kernel/handlers.ts';
import { SYSCALLS } from '../../src/wire/syscalls.ts';
import { runCommand, succeeded } from '../support/command.ts';

t.test('every call that the table gives to the broker has a handler', async (t) => {
  const orphans = Object.entries(SYSCALLS).filter(([, { by, number }]) => by === 'broker' && !handlerOf(number));
  t.strictSame(orphans, []);
});

t.test("every number is the one in Linux's headers", async (t) => {
  const input = '#include <asm/unistd.h>';
  const { stdout } = succeeded(await runCommand(['cc', '-E', '-dM', '-'], { input }));
  const known = [...stdout.matchAll(/__NR_(\w+) (\d+)/g)].filter(([, name]) => name in SYSCALLS);
  t.ok(known.length > 250, 'the headers name most of the table');
  t.strictSame(
    known.filter(([, name, number]) => SYSCALLS[name].number !== Number(number)),
    [],
  );
});

t.test('the manual shows the table as it is', async (t) => {
  const { stdout } = succeeded(await runCommand([process.execPath, packagePath('build/scripts/syscall-table.cjs')]));
  const manual = readFileSync(packagePath('docs/compatibility.md'), 'utf8');
  t.ok(manual.endsWith(stdout), 'docs/compatibility.md ends with what build/scripts/syscall-table.cjs prints');
});
