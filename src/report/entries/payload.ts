// The start of a message, in the words of its protocol. A pattern sees one character for each byte.
import { visible } from './excerpt.ts';

const DNS_PORT = 53;
const DNS_TYPES: Record<number, string> = { 1: 'A', 12: 'PTR', 28: 'AAAA', 33: 'SRV' };
const DNS_CODES = ['ok', 'format error', 'SERVFAIL', 'NXDOMAIN'];
const SECRET = /^(AUTH|HELLO)$/i;

function redisWords(items: string): string {
  const words = items.split('\r\n').filter((item) => !/^[$*]\d*$|^$/.test(item));
  return (SECRET.test(words[0] ?? '') ? words.slice(0, 1) : words).join(' ');
}

/* eslint-disable no-control-regex */
const READINGS: [pattern: RegExp, words: (...parts: string[]) => string][] = [
  [/^([A-Z]{3,10} \S+) HTTP\/1\.[01]\r/, (request) => `HTTP ${request}`],
  [/^HTTP\/1\.[01] (\d{3}[^\r]*)/, (status) => `HTTP ${status}`],
  [/^(?:\*\d+\r\n)?(\$\d+\r\n.*)/s, (items) => `Redis ${redisWords(items)}`],
  [/^(?:[+-]([A-Z][ -~]*)|:(-?\d+))(?:\r\n|$(?<=.{64}))/, (text, number) => `Redis ${text ?? number}`],
  [/^(?:\$-1|\*-1|_)\r\n/, () => 'Redis nil'],
  [/^\0\0..\0\x03\0.(.*)/s, (settings) => `PostgreSQL startup ${settings.replace(/\0+/g, ' ').trim()}`],
  [/^(?:Q\0...|P\0...[^\0]*\0)([^\0]+)/s, (sql) => `PostgreSQL ${sql}`],
  [/^B\0...[^\0]*\0([^\0]*)\0/s, (name) => `PostgreSQL execute ${name}`.trim()],
  [/^(?:[12n]\0\0\0\x04)*C\0\0\0.([^\0]+)/s, (tag) => `PostgreSQL done: ${tag}`],
  [/^(?:[12]\0\0\0\x04)*[TD]\0\0/, () => 'PostgreSQL rows'],
  [
    /^(?:[12n]\0\0\0\x04)*E\0\0..S(\w+)\0(?:V\w+\0)?C(\w+)\0M([^\0]*)/s,
    (level, code, text) => `PostgreSQL ${level} ${code}: ${text}`,
  ],
  [/^[Rp]\0\0\0/, () => 'PostgreSQL authentication'],
  [/^X\0\0\0\x04/, () => 'PostgreSQL goodbye'],
  [/^\x16\x03[\x01-\x04]/, () => 'TLS handshake'],
  [/^[\x14\x15\x17]\x03\x03/, () => 'TLS data'],
  [/^...\0[\x03\x16](?:\0\x01)?\s*([a-z]{3,}\b.*)/is, (sql) => `MySQL ${sql}`],
  [/^.\0\0\0\n([\d.]+[ -~]*)\0/s, (version) => `MySQL greeting ${version}`],
  [/^..\0[\x01-\x08]\xff..#(\w{5})(.*)/s, (state, text) => `MySQL error ${state}: ${text}`],
  [/^[\x07-\x60]\0\0[\x01-\x08]\0/, () => 'MySQL OK'],
];
/* eslint-enable no-control-regex */

function dnsWords(bytes: Buffer): string {
  const labels = [];
  let at = 12;
  for (; bytes[at]; at += bytes[at]! + 1) labels.push(bytes.toString('latin1', at + 1, at + 1 + bytes[at]!));
  const question = `${DNS_TYPES[bytes[at + 2]!] ?? ''} ${labels.join('.')}`.trim();
  const code = bytes[3]! & 15;
  return bytes[2]! & 0x80
    ? `DNS ${question}: ${code ? (DNS_CODES[code] ?? code) : `${bytes[7]} found`}`
    : `DNS ${question}?`;
}

export function describePayload(bytes: Buffer, ports: number[], isDatagram: boolean): string {
  if (isDatagram && ports.includes(DNS_PORT) && bytes.length > 12) return visible(dnsWords(bytes));
  const start = bytes.toString('latin1');
  const [pattern, words] = (isDatagram ? undefined : READINGS.find(([each]) => each.test(start))) ?? [];
  const told = pattern && words ? words(...pattern.exec(start)!.slice(1)) : start;
  return visible(Buffer.from(told, 'latin1').toString().replaceAll('\r', '\\r').replaceAll('\n', '\\n'));
}
