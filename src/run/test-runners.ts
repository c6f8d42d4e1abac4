// Reads which tests failed from what `node --test`, Jest, Vitest and Mocha print by default.
import { stripVTControlCharacters } from 'node:util';
import { abbreviate, counted } from '../base/words.ts';
import type { KnownFailure } from '../checks/keys.ts';
import type { Outcome } from './outcome.ts';

export interface FailedTest {
  name: string;
  message: string;
}

type Reader = (text: string) => FailedTest[];

function matching(
  pattern: RegExp,
  nameOf: (parts: Record<string, string>, text: string, at: number) => string,
): Reader {
  return (text) =>
    [...text.matchAll(pattern)].map(({ groups = {}, index }) => ({
      name: nameOf(groups, text, index),
      message: abbreviate((groups.message ?? '').trim(), 200),
    }));
}

const inFile = (file: string | undefined, name = '') => (file && !name.endsWith(file) ? `${file} > ${name}` : name);
const fileName = (path?: string) => path?.split('/').at(-1);

/** By what shows that the runner has come to its end. */
const RUNNERS: [summary: RegExp, read: Reader][] = [
  [
    /^✖ failing tests:$/m,
    (text) =>
      matching(
        /^(?:test at (?<file>.*):\d+:\d+\n)?✖ (?<name>.*?)(?: \([\d.]+ms\))?\n(?<message>.*)/gm,
        ({ file, name }) => inFile(fileName(file), name),
      )(text.slice(text.lastIndexOf('✖ failing tests:') + 1)),
  ],
  [
    /^# fail \d+$/m,
    matching(
      /^ *not ok \d+ - (?<name>(?:(?! # TODO).)*)\n *---\n(?: *(?:duration_ms|type):.*\n)*(?: *location: '(?<file>.*):\d+:\d+'\n)? *failureType: '(?!subtestsFailed).*\n(?: *(?:exitCode|signal):.*\n)* *error: (?:\|-\n)?(?<message>.*)/gm,
      ({ file, name }) => inFile(fileName(file), name),
    ),
  ],
  [
    /^Test Suites: .*\d+ failed/m,
    matching(/^ {2}● (?!Console$)(?<name>.*)\n\n(?<message>.*)/gm, ({ name = '' }, text, at) => {
      const file = /^ ?FAIL +(?:\.\/)?(.*?)(?: \([\d.]+ m?s\))?$/m.exec(
        text.slice(Math.max(text.lastIndexOf('FAIL ', at) - 1, 0)),
      );
      return inFile(file?.[1], name.replaceAll(' › ', ' > '));
    }),
  ],
  [
    /^ *Test Files .*\(\d+\)$/m,
    matching(
      /^(?: FAIL +(?<name>.*?)(?: \[ .* \])?|⎯+ Unhandled (?:Rejection|Exception|Error) ⎯+)(?=\n(?: FAIL .*\n)*(?<message>.*))/gm,
      ({ name }) => name ?? 'an unhandled error',
    ),
  ],
  [
    /^ {2}\d+ failing$/m,
    (text) =>
      matching(/^ {2}\d+\) (?<name>(?:.*\n {7,})*?.*):\n+ {5,6}(?<message>\S.*)/gm, ({ name = '' }) =>
        name.split(/\n +/).join(' > '),
      )(text.slice(text.search(/^ {2}\d+ failing$/m))),
  ],
];

export function failedTests(lines: string[]): FailedTest[] {
  const text = stripVTControlCharacters(lines.join('\n'));
  const all = RUNNERS.flatMap(([summary, read]) => (summary.test(text) ? read(text) : []));
  return [...new Map(all.map((test) => [test.name, test])).values()];
}

export const testSignature = (name: string) => `test: ${name}`;
export const describeTest = ({ name, message }: FailedTest) => `the test "${name}" failed${message && `: ${message}`}`;

/** A run in which only known tests fail has not failed. */
export function testsOutcome(all: FailedTest[], known: KnownFailure[] = []): Outcome {
  const entryFor = ({ name }: FailedTest) =>
    known.find(({ check, pattern }) => check === 'test' && new RegExp(pattern).test(name));
  const open = all.flatMap((test) => {
    const entry = entryFor(test);
    return entry ? { check: 'test', match: entry.pattern, note: entry.note, message: test.name, count: 1 } : [];
  });
  const tests = all.filter((test) => !entryFor(test));
  const [first, ...more] = tests;
  if (!first) return { reason: `only ${counted(all.length, 'known test')} failed`, end: 'exit', details: [], open };
  const details = more.slice(0, 12).map(describeTest);
  return { reason: describeTest(first), end: 'exit', signature: testSignature(first.name), tests, details, open };
}
