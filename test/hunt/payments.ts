import { packagePath } from '../../src/base/package-path.ts';
import { writeScenario } from '../support/weft.ts';

const GUEST = packagePath('test/hunt/guests/payments.cjs');

/** A scenario whose bug needs this many resets in a row. */
export function paymentsScenario(depth: number): string {
  const node = (name: string) => ({ name, program: process.execPath, args: [GUEST, name, `${depth}`] });
  const nodes = [node('bank'), { ...node('shop'), workload: true, start_after: ['bank:8000'] }];
  return writeScenario({ nodes, chaos: ['reset'] });
}
