// A scenario's `checks`: a key for each kind, and the failures that are known.
import { type Keys, keyWithDefault, objectOf, optionalKey, requiredKey } from '../spec/keys.ts';
import { listOf, oneOf, refined, text } from '../spec/notations.ts';
import { BUILT_IN_KEYS, type BuiltInName } from './built-in.ts';
import { CHECK_NAMES, type CheckName, CHECKS, checksIn } from './kinds/index.ts';
import { regularExpression } from './notations.ts';

export interface KnownFailure {
  /** For `test`, the pattern is matched against a test's name. */
  check: CheckName | BuiltInName | 'test';
  pattern: string;
  note?: string;
}

export type ChecksSpec = { [Name in CheckName]?: ReturnType<(typeof CHECKS)[Name]['key']['read']> } & {
  known: KnownFailure[];
} & Partial<Record<BuiltInName, boolean>>;

const KNOWN = objectOf<KnownFailure>({
  check: requiredKey(
    'check',
    oneOf(
      'check',
      [...CHECK_NAMES.filter((name) => name !== 'sample'), ...(Object.keys(BUILT_IN_KEYS) as BuiltInName[]), 'test'],
      'The check that fails',
    ),
  ),
  pattern: requiredKey('match', regularExpression("A regular expression for the failure's message")),
  note: optionalKey('note', text('Where it is tracked')),
});

const KEYS = {
  ...Object.fromEntries(CHECK_NAMES.map((name) => [name, CHECKS[name].key])),
  ...BUILT_IN_KEYS,
  known: keyWithDefault('known', listOf(KNOWN, 'Failures that are known and still open'), []),
} as Keys<ChecksSpec>;

export const CHECKS_NOTATION = refined(objectOf(KEYS, 'What the observer judges'), (checks, field) => {
  const needy = checks.sample ? undefined : checksIn(checks).find(({ name }) => 'round' in CHECKS[name]);
  const advice = 'add "sample": { "http": { "port": 8080, "path": "/status" } }';
  if (needy) field.get(needy.name)?.items()[0]?.fail(`this check has no samples to judge; ${advice}`);
  return checks;
});
