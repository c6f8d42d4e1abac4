import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/base/package-path.ts';
import { commandNode } from '../support/nodes.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

export const HTTP = { http: { port: 7000, path: '/status' } };

export const guest = (name, script, ...args) =>
  commandNode(name, [process.execPath, packagePath('test/checks/guests', script), ...args]);
export const counter = (name, ...args) => guest(name, 'counter.cjs', ...args);

/** Prints the body that a counter answers with. */
export const askCounter = (host) => [
  'bash',
  '-c',
  `exec 3<>/dev/tcp/${host}/7000 && echo >&3 && while read -r line; do :; done <&3; echo "$line"; [ -n "$line" ]`,
];

export const observe = (scenario, files = {}) => observeFile(writeScenario(scenario, files));

export async function observeFile(path, flags = []) {
  const run = await weftRun(path, { flags });
  const samples = () =>
    readFileSync(join(run.out, 'samples.jsonl'), 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { ...run, ...run.result, samples };
}

/** A shell command that writes one assertion. */
export const assertion = (type, message, condition) => {
  const line = JSON.stringify({ antithesis_assert: { assert_type: type, message, condition, hit: true } });
  return `printf '%s\\n' '${line}' >> "$ANTITHESIS_SDK_LOCAL_OUTPUT"`;
};
