// A history's events as plain values, from JSON Lines, or from Jepsen's JSON or EDN.
import { EDNListParser } from 'edn-data/dist/parse.js';
import { abbreviate } from '../../base/words.ts';
import { parseExactJson } from '../json.ts';

export const EXAMPLE = '{"process":0,"type":"invoke","f":"write","value":1}';

export type Refusal = (line: number, message: string) => never;
type Visit = (event: unknown, line: number) => void;

const EDN_START = /^(\s|;.*)*[[(]?(\s|;.*)*(#[\w./]+\s*)?\{\s*:/;
const EDN_STRING_OR_LONG = /"(?:[^"\\]|\\.)*"|(?<![\w.:-])-?\d{16,}N?(?![\w.])|(?<=\d)N\b/g;
const EDN_OPTIONS = {
  mapAs: 'object',
  setAs: 'array',
  listAs: 'array',
  keywordAs: 'string',
  symbolAs: 'string',
  charAs: 'string',
} as const;

function parseEdn(text: string): unknown[] | undefined {
  const exact = text.replace(EDN_STRING_OR_LONG, (token) => {
    const digits = token.replace(/N$/, '');
    return token.startsWith('"') ? token : Number.isSafeInteger(Number(digits)) ? digits : `"${digits}"`;
  });
  const parser = new EDNListParser(EDN_OPTIONS);
  const forms: unknown[] = parser.next(`(${exact}\n)`);
  // Jepsen may write each event as a tagged record.
  return parser.isDone() ? forms.flat().map((form) => (form as { val?: unknown } | null)?.val ?? form) : undefined;
}

/** Where each event has a line of its own, that is its number. Otherwise events are counted. */
function visitAll(events: unknown[], text: string, visit: Visit): void {
  const starts = text.split(/\r\n?|\n/).flatMap((line, at) => (/^[\s[(,]*(#[\w./]+\s*)?\{/.test(line) ? at + 1 : []));
  events.forEach((event, at) => visit(event, starts.length === events.length ? starts[at]! : at + 1));
}

function attempt<Value>(parse: () => Value): Value | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

export function forEachEvent(text: string, refuse: Refusal, visit: Visit): void {
  if (EDN_START.test(text.slice(0, 4096))) {
    const events = attempt(() => parseEdn(text.replace(/\r\n?/g, '\n')));
    return visitAll(events ?? refuse(1, 'this EDN is cut short, or its brackets do not match'), text, visit);
  }
  if (text.trimStart().startsWith('[')) {
    const events = attempt(() => parseExactJson(text) as unknown[]);
    return visitAll(events ?? refuse(1, 'this is not one whole JSON array; is the file cut short?'), text, visit);
  }
  text.split(/\r\n?|\n/).forEach((written, at) => {
    const line = written.trim();
    if (line === '') return;
    const advice = () =>
      `this line is not JSON: ${abbreviate(line, 60)}; write one whole object on each line, such as ${EXAMPLE}`;
    const event = attempt(() => parseExactJson(line));
    visit(event === undefined ? refuse(at + 1, advice()) : event, at + 1);
  });
}
