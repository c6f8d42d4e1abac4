import { abbreviate } from '../base/words.ts';
import type { LogSpec } from '../spec/checks.ts';
import type { Failure } from './failure.ts';

export interface LogPattern {
  expect: LogSpec['expect'];
  pattern: RegExp;
  nodes: string[];
  hasMatched: boolean;
}

export function createLogPattern({ expect, pattern, nodes }: LogSpec, names: string[]): LogPattern {
  return { expect, pattern: new RegExp(pattern), nodes: nodes.map((node) => names[node]!), hasMatched: false };
}

export function judgeLogLine(log: LogPattern, node: string, line: string, atNs: bigint): Failure[] {
  if (!log.nodes.includes(node) || !log.pattern.test(line)) return [];
  log.hasMatched = true;
  if (log.expect === 'eventually') return [];
  const gist = `printed ${log.pattern}: ${abbreviate(line, 300)}`;
  return [{ check: 'logs', atNs, message: `${node} ${gist}`, gist, pattern: log.pattern.source, nodes: [node] }];
}

export function judgeLogEnd({ expect, pattern, nodes, hasMatched }: LogPattern, atNs: bigint): Failure[] {
  if (expect === 'never' || hasMatched) return [];
  return [{ check: 'logs', atNs, message: `no line from ${nodes.join(' or ')} matched ${pattern}`, nodes }];
}
