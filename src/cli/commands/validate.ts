import { dirname } from 'node:path';
import { EXIT } from '../../base/exit-status.ts';
import { scenarioToValue } from '../../scenario/keys/scenario.ts';
import { loadScenario } from '../../scenario/load.ts';
import { defineCommand } from '../command.ts';
import { SCENARIO } from '../options.ts';
import { print } from '../output.ts';

export const validateCommand = defineCommand({
  syntax: 'validate <scenario>',
  summary: 'Check a scenario without running it, and print it normalised',
  accepts: SCENARIO,
  examples: [['weft validate cluster.yaml']],
  perform({ scenario: path }) {
    print(JSON.stringify(scenarioToValue(loadScenario(path, { mayLackImages: true }), dirname(path)), null, 2));
    return EXIT.passed;
  },
});
