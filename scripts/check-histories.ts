// Checks a folder of histories against its expected.json: { "NAME.jsonl": { "model": "kv", "linearizable": true } }.
import { join } from 'node:path';
import { UsageError } from '../src/base/errors.ts';
import { readText } from '../src/base/read-text.ts';
import { checkLinearizability } from '../src/checks/linearizability/check.ts';
import { parseHistory } from '../src/checks/linearizability/history.ts';
import { loadModel } from '../src/checks/linearizability/load-model.ts';

type Expectations = Record<string, { model: string; linearizable: boolean }>;

async function checkFolder(folder: string | undefined): Promise<number> {
  if (!folder) throw new UsageError('usage: npm run histories -- FOLDER');
  const expectations = Object.entries(JSON.parse(readText(join(folder, 'expected.json'))) as Expectations);
  let rightCount = 0;
  for (const [name, expected] of expectations) {
    const model = await loadModel(expected.model);
    const { verdict } = checkLinearizability(parseHistory(readText(join(folder, name)), name, model), model);
    if (verdict === (expected.linearizable ? 'linearizable' : 'not-linearizable')) rightCount++;
    else console.log(`${name}: unexpected verdict ${verdict}`);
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
