import { abbreviate } from '../../base/words.ts';
import { keyWithDefault, objectOf, optionalKey } from '../../spec/keys.ts';
import { nameAt } from '../../spec/node-reference.ts';
import { listOf, refined } from '../../spec/notations.ts';
import { nodeList } from '../../spec/targets.ts';
import type { Check } from '../check.ts';
import { regularExpression } from '../notations.ts';

interface LogSpec {
  expect: 'never' | 'eventually';
  pattern: string;
  nodes: number[];
}

const WRITTEN = objectOf<{ never?: string; eventually?: string; nodes: number[] }>({
  never: optionalKey('never', regularExpression('A regular expression that no line may match')),
  eventually: optionalKey('eventually', regularExpression('A regular expression that some line must match')),
  nodes: keyWithDefault('nodes', nodeList('Whose logs'), ({ nodes }) => [...nodes.keys()]),
});

const LOG = refined(
  WRITTEN,
  ({ never, eventually, nodes }, field): LogSpec => {
    const pattern = never ? !eventually && never : eventually;
    if (!pattern) return field.fail('a log check has one pattern; give either "never" or "eventually"');
    return { expect: never ? 'never' : 'eventually', pattern, nodes };
  },
  ({ expect, pattern, nodes }) => ({ [expect]: pattern, nodes }),
);

export const logs: Check<LogSpec[], { isForbidden: boolean; pattern: RegExp; nodes: string[]; hasMatched: boolean }> = {
  key: keyWithDefault('logs', listOf(LOG, 'Patterns in what nodes print'), []),
  start: ({ expect, pattern, nodes }, names) => ({
    isForbidden: expect === 'never',
    pattern: new RegExp(pattern),
    nodes: nodes.map((node) => nameAt(node, names)),
    hasMatched: false,
  }),
  line(log, { node, stream, text, atNs }) {
    if (stream === 'assertions' || !log.nodes.includes(node) || !log.pattern.test(text)) return [];
    log.hasMatched = true;
    const gist = `printed ${log.pattern}: ${abbreviate(text, 300)}`;
    return log.isForbidden
      ? [{ atNs, message: `${node} ${gist}`, gist, pattern: log.pattern.source, nodes: [node] }]
      : [];
  },
  end({ isForbidden, pattern, nodes, hasMatched }, { endNs }) {
    if (isForbidden || hasMatched) return {};
    return { failures: [{ atNs: endNs, message: `no line from ${nodes.join(' or ')} matched ${pattern}`, nodes }] };
  },
};
