import type { Hunt } from '../hunt/hunt.ts';

/** XML 1.0 has no way to write most control characters. */
function escape(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF\p{Cs}]/gu, '\uFFFD')
    .replace(/[<>&"'\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One test case for each cause of failure, or one for the whole hunt if there is none. */
export function junitReport(name: string, { tally, wallMs }: Hunt, summary: string[]): string {
  const testCase = (title: string, inner: string) =>
    `  <testcase classname="${escape(name)}" name="${escape(title)}">${inner}</testcase>`;
  const failures = tally.sortedCauses.map(({ first, count }, position) => {
    const details = position === 0 ? summary.join('\n') : `${count} seeds failed this way`;
    return testCase(`seed ${first.seed}`, `<failure message="${escape(first.reason)}">${escape(details)}</failure>`);
  });
  const inconclusive = tally.verdict === 'inconclusive';
  const error = inconclusive ? `<error message="${escape(summary.join('\n'))}"/>` : '';
  const cases = failures.length > 0 ? failures : [testCase(`${tally.runs} seeds`, error)];
  const counts = `tests="${cases.length}" failures="${failures.length}" errors="${Number(inconclusive)}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuite name="${escape(name)}" ${counts} time="${(wallMs / 1000).toFixed(3)}">`,
    ...cases,
    '</testsuite>\n',
  ].join('\n');
}
