import { succeeded } from '../../test/support/command.ts';
import { temporaryFolder } from '../../test/support/folders.ts';
import { weftExec } from '../../test/support/weft.ts';
import { brokerMemory } from '../broker-memory.ts';
import { compareCommand } from '../compare.ts';
import { expectOutput, guest, PATIENT } from '../guest.ts';
import type { Row } from '../row.ts';

const MODULES_PER_PACKAGE = 10;
const FUNCTIONS_PER_MODULE = 30;

/** Packages under node_modules, each with an index and a few modules of about 3 KB. */
function application(moduleCount: number): Record<string, string> {
  const range = (length: number) => [...Array(length).keys()];
  const sumOf = (paths: string[]) => paths.map((path) => `require('${path}').value`).join(' + ');
  const packages = range(moduleCount / MODULES_PER_PACKAGE).map((index) => `package-${index}`);
  const parts = range(MODULES_PER_PACKAGE - 1).map((index) => `lib/part-${index}`);
  const functions = range(FUNCTIONS_PER_MODULE).map(
    (index) =>
      `exports.step${index} = (items) => items.filter((item) => item.rank > ${index}).map(({ name }) => name);\n`,
  );

  const files: Record<string, string> = { 'main.js': `console.log(${sumOf(packages)});` };
  for (const name of packages) {
    files[`node_modules/${name}/package.json`] = JSON.stringify({ name, main: 'index.js' });
    files[`node_modules/${name}/index.js`] = `exports.value = ${sumOf(parts.map((part) => `./${part}`))};`;
    for (const part of parts) {
      files[`node_modules/${name}/${part}.js`] = `${functions.join('')}exports.value = '${name}/${part}'.length;`;
    }
  }
  return files;
}

export const diskRows: Row[] = [
  {
    name: 'modules',
    work: (size) => `loading an application of ${size} modules`,
    smallSize: 1000,
    target: 'at most 1.2x',
    measure: (count) => compareCommand([process.execPath, 'main.js'], { cwd: temporaryFolder(application(count)) }),
  },
  {
    name: 'files',
    work: (size) => `${size} small files written, read and deleted`,
    smallSize: 1000,
    target: 'at most 1.2x',
    measure: (count) => compareCommand(guest('small-files.cjs', count)),
  },
  {
    name: 'fsync',
    work: (size) => `${size} writes, each with an fsync`,
    smallSize: 200,
    target: 'under 1.0x',
    measure: (count) => compareCommand(guest('append.cjs', count, 100, 'fsync')),
  },
  {
    name: 'large-file',
    work: (size) => `the broker's memory while ${size} MiB are written`,
    // The large size is just over 2 GiB.
    smallSize: 205,
    target: 'under 300 MB',
    async measure(sizeMebibytes) {
      const run = succeeded(
        await weftExec(guest('append.cjs', sizeMebibytes, 2 ** 20), { ...PATIENT, cwd: temporaryFolder() }),
      );
      expectOutput(run.stdout, sizeMebibytes * 2 ** 20);
      return brokerMemory(run);
    },
  },
];
