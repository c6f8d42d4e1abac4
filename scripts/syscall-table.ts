// Prints the syscall table of docs/compatibility.md.
import { getSystemErrorName } from 'node:util';
import { type Syscall, SYSCALLS } from '../src/wire/syscalls.ts';

const TREATMENTS = {
  broker: 'Simulated by the broker',
  shim: 'Simulated in the shim',
};

function treatment({ by }: Syscall): string {
  return typeof by === 'number' ? `Refused with ${getSystemErrorName(-by)}` : TREATMENTS[by];
}

const namesByTreatment = new Map(Object.values(TREATMENTS).map((words) => [words, [] as string[]]));
for (const [name, syscall] of Object.entries(SYSCALLS)) {
  namesByTreatment.set(treatment(syscall), [...(namesByTreatment.get(treatment(syscall)) ?? []), name]);
}
const sections = [...namesByTreatment].map(([words, names]) => {
  const quoted = names.sort().map((name) => `\`${name}\``);
  return `### ${words} (${names.length})\n\n${quoted.join(', ')}`;
});
console.log(sections.join('\n\n'));
