import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { Hunt } from '../hunt/hunt.ts';

/** XML 1.0 has no way to write most control characters. */
function escape(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF\p{Cs}]/gu, '\uFFFD')
    .replace(/[<>&"'\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One test case for each cause of failure, or one for the whole hunt if there is none. */
function junitReport(name: string, { tally, verdict, wallMs }: Hunt, summary: string[]): string {
  const testCase = (title: string, inner: string) =>
    `  <testcase classname="${escape(name)}" name="${escape(title)}">${inner}</testcase>`;
  const failures = tally.sortedCauses.map(({ reports: [first], count }, position) => {
    const details = position === 0 ? summary.join('\n') : `${count} seeds failed this way`;
    return testCase(`seed ${first.seed}`, `<failure message="${escape(first.reason)}">${escape(details)}</failure>`);
  });
  const inconclusive = verdict === 'inconclusive';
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

const LARGEST_REPORT_BYTES = 256 << 20;
const OWN_REPORT =
  /^<\?xml .*\n<testsuite name=.* time="[\d.]+">\n {2}<testcase classname="[^"]*" name="(seed \d+|\d+ seeds)">/;

/** A report replaces only an earlier one. */
export function requireJunitPlace(path: string): void {
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory()) throw new UsageError(`--junit: ${path} is a folder; name a file`);
  if (!status?.isFile() || status.size === 0) return;
  if (status.size < LARGEST_REPORT_BYTES && OWN_REPORT.test(readFileSync(path, 'utf8'))) return;
  throw new UsageError(`--junit: ${path} exists, and is not a report that Weft wrote; name another file`);
}

export function writeJunit(path: string, name: string, hunt: Hunt, summary: string[]): void {
  requireJunitPlace(path);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, junitReport(name, hunt, summary));
}
