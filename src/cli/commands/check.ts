import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { readText } from '../../base/read-text.ts';
import { counted, indented } from '../../base/words.ts';
import { ISOLATION_NEEDS_LISTS, loadChecker, MODEL_NAMES } from '../../checks/history/load-checker.ts';
import { parseHistory } from '../../checks/history/operations.ts';
import { ISOLATIONS } from '../../checks/list-append/list-append.ts';
import { defineCommand } from '../command.ts';
import { JSON_OUTPUT, text } from '../options.ts';
import { print, printable } from '../output.ts';

export const checkCommand = defineCommand({
  syntax: 'check <history>',
  summary: 'Judge a recorded history',
  accepts: {
    history: { type: 'string', demandOption: true, describe: "JSON Lines, or Jepsen's EDN or JSON" },
    model: { ...text(`${MODEL_NAMES.join(', ')}, or a module that exports init and step`), demandOption: true },
    isolation: { choices: ISOLATIONS, requiresArg: true, describe: 'For list-append [default: serializable]' },
    ...JSON_OUTPUT,
    budget: text('How many search steps before the answer is "unknown"'),
  },
  examples: [
    ['weft check --model kv history.jsonl'],
    ['weft check --model list-append --isolation snapshot-isolation history.edn'],
  ],
  async perform({ model, isolation, budget, history: path, json }) {
    if (budget !== undefined && !/^[1-9]\d{0,14}$/.test(budget)) {
      throw new UsageError(`--budget: "${budget}" is not a number of search steps; write, for example, 20000000`);
    }
    if (isolation && model !== 'list-append') throw new UsageError(`--isolation: ${ISOLATION_NEEDS_LISTS}`);
    const checker = await loadChecker({
      model,
      isolation,
      budgetSteps: budget === undefined ? undefined : Number(budget),
    });
    const history = parseHistory(readText(path), path, checker);
    const { flaws, lacks, caveat, allowed = [] } = checker.judge(history);
    const status = flaws.length > 0 ? 'failed' : lacks === undefined ? 'passed' : 'inconclusive';
    const verdict = { passed: checker.verdicts[0], failed: checker.verdicts[1], inconclusive: 'unknown' }[status];
    const lines = {
      passed: [`${verdict} (${counted(history.length, 'operation')})${caveat ? `, but ${caveat}` : ''}`],
      failed: [
        verdict.replace('-', ' '),
        ...flaws.flatMap(({ counterexample, message, details }) =>
          counterexample ? details : [message, ...indented(details)],
        ),
      ],
      inconclusive: [`unknown: ${lacks}`],
    }[status];
    if (allowed.length > 0) lines.push(`allowed at ${isolation}: ${allowed.map(({ name }) => name).join(', ')}`);
    const [anomalies, allowedAnomalies] = [flaws, allowed].map((each) =>
      each.map(({ name, message, details }) => ({ name, message, details })),
    );
    const found = {
      verdict,
      reason: status === 'inconclusive' ? lacks : undefined,
      counterexample: flaws[0]?.counterexample,
    };
    print(
      json
        ? JSON.stringify({ ...found, anomalies, allowed: allowedAnomalies, operations: history.length })
        : printable(lines.join('\n')),
    );
    return EXIT[status];
  },
});
