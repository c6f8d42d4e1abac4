import { dirname } from 'node:path';
import { loadScenario } from '../../scenario/load.ts';
import { scenarioToValue } from '../../scenario/serialise.ts';
import { EXIT, print } from '../output.ts';

export function validateCommand(path: string): number {
  print(JSON.stringify(scenarioToValue(loadScenario(path), dirname(path)), null, 2));
  return EXIT.passed;
}
