// The shape of a request, from its first bytes. Each byte is one character here.
import type { Exchange } from '../../net/tcp/connection.ts';
import { mask } from './mask.ts';

export const SHAPED_BYTES = 512;
const MOST_WORDS = 3;
const LONGEST_SHAPE = 80;
const COUNTED_TURNS = 8;

/** Shapes that are no request's text are in brackets. */
export const NO_REQUEST = '(no request yet)';

function sqlShape(sql: string): string {
  const verb = /[a-z]+/i.exec(sql.replace(/\/\*.*?\*\/|--.*\n/g, ''))?.[0].toUpperCase() ?? 'SQL';
  const table = /\b(?:from|into|update|table)\s+([\w"`.]+)/i.exec(sql) ?? /^\s*(?:select|call)\s+([\w.]+)\(/i.exec(sql);
  return table ? `${verb} ${mask(table[1]!)}` : verb;
}

/** Never the second word of a command that carries a password. */
const redisShape = (command: string, key = '') =>
  /^(auth|hello|eval|evalsha)$/i.test(command) ? command.toUpperCase() : `${command.toUpperCase()} ${mask(key)}`.trim();

/* eslint-disable no-control-regex */
const FRAMED: [start: RegExp, shape: (...parts: string[]) => string][] = [
  [/^([A-Z]{3,10}) ([^\s?#]+)\S*(?: HTTP\/1\.[01]\r\n|$(?<=.{256}))/, (method, path) => `${method} ${mask(path)}`],
  [/^\*\d+\r\n\$\d+\r\n([\w.]+)\r\n(?:\$\d+\r\n([!-~]*))?/, redisShape],
  // PostgreSQL: the greeting, a query, a statement to prepare, and a prepared one.
  [/^\0\0..\0\x03\0./s, () => 'STARTUP'],
  [/^(?:Q\0...|P\0...[^\0]*\0)\s*([a-z/(-][^\0]*)/is, sqlShape],
  [/^B\0...[^\0]*\0(\w*)\0/s, (statement) => `EXECUTE ${mask(statement)}`.trim()],
  // MySQL: a query, or a statement to prepare.
  [/^...\0[\x03\x16](?:\0\x01)?\s*([a-z]{3,}\b.*)/is, sqlShape],
];
const TEXT = /^[ -~\t\r\n]+$/;
/* eslint-enable no-control-regex */

function framedShape(start: string): string | undefined {
  for (const [pattern, shape] of FRAMED) {
    const parts = pattern.exec(start);
    if (parts) {
      return shape(...parts.slice(1))
        .replace(/[^ -~]/g, '')
        .slice(0, LONGEST_SHAPE);
    }
  }
  return undefined;
}

export function textShape(start: string): string | undefined {
  const head = start.slice(0, LONGEST_SHAPE);
  if (!TEXT.test(head)) return undefined;
  // The last word may have been cut anywhere.
  const whole = start.length > head.length ? head.replace(/\w+$/, '') : head;
  return (
    mask(whole)
      .match(/[\w#/.-]+/g)
      ?.slice(0, MOST_WORDS)
      .join(' ') ?? '#'
  );
}

export function createExchange(): Exchange {
  return { request: NO_REQUEST, isFramed: false, turns: 0, awaitsReply: false };
}

export function noteRequest(exchange: Exchange, start: string): void {
  if (!exchange.awaitsReply) exchange.turns++;
  exchange.awaitsReply = true;
  const framed = framedShape(start);
  exchange.isFramed ||= framed !== undefined;
  // What is encrypted or binary is known only by its place in the connection.
  const place = exchange.turns > COUNTED_TURNS ? '(a later message)' : `(message ${exchange.turns})`;
  exchange.request = framed ?? (exchange.isFramed ? exchange.request : (textShape(start) ?? place));
}
