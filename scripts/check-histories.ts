// Checks a folder of histories against its expected.json: { "NAME.jsonl": { "model": "kv", "valid": true } }.
// "linearizable" may stand for "valid".
import { join } from 'node:path';
import { UsageError } from '../src/base/errors.ts';
import { readText } from '../src/base/read-text.ts';
import { loadChecker } from '../src/checks/history/load-checker.ts';
import { parseHistory } from '../src/checks/history/operations.ts';

type Expectations = Record<string, { model: string; linearizable?: boolean; valid?: boolean }>;

async function checkFolder(folder: string | undefined): Promise<number> {
  if (!folder) throw new UsageError('usage: npm run histories -- FOLDER');
  const expectations = Object.entries(JSON.parse(readText(join(folder, 'expected.json'))) as Expectations);
  let rightCount = 0;
  for (const [name, expected] of expectations) {
    const checker = await loadChecker(expected);
    const { flaws, lacks } = checker.judge(parseHistory(readText(join(folder, name)), name, checker));
    const isValid = flaws.length > 0 ? false : (lacks ?? true);
    if (isValid === (expected.valid ?? expected.linearizable)) rightCount++;
    else console.log(`${name}: unexpected verdict: ${flaws[0]?.message ?? lacks ?? 'valid'}`);
  }
  console.log(`${rightCount} of ${expectations.length} verdicts as expected in ${process.uptime().toFixed(2)} s`);
  return rightCount === expectations.length ? 0 : 1;
}

checkFolder(process.argv[2]).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    console.error(error instanceof UsageError ? error.message : error);
    process.exitCode = 2;
  },
);
