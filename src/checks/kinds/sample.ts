// How nodes are asked for their state. Each of them must answer at some time.
import { defaultChaosNodes } from '../../spec/defaults.ts';
import { type Keys, keyWithDefault, objectOf, optionalKey, readKeys, requiredKey, schemaOf } from '../../spec/keys.ts';
import { PORT, positiveDelay, refined, text } from '../../spec/notations.ts';
import { nodeList } from '../../spec/targets.ts';
import { SECOND } from '../../timeline/time.ts';
import type { Check } from '../check.ts';
import { COMMAND } from '../notations.ts';

export interface SampleSpec {
  nodes: number[];
  everyNs: bigint;
  timeoutNs: bigint;
  /** In a command, `{node}` stands for the sampled node's name. */
  source: { port: number; path: string } | { command: string[] };
}

const URL_PATH = refined(text('The path to GET, such as "/status"'), (path, field) =>
  /^\/[!-~]*$/.test(path) ? path : field.fail(`"${path}" is not a URL path; start it with "/" and escape spaces`),
);
export const HTTP = objectOf({ port: requiredKey('port', PORT), path: keyWithDefault('path', URL_PATH, '/') });
const SOURCES = { http: optionalKey('http', HTTP), command: optionalKey('command', COMMAND) };
const EVERY = keyWithDefault('every', positiveDelay('The time between samples'), 5n * SECOND);

const KEYS: Keys<SampleSpec> = {
  source: {
    schemas: schemaOf(SOURCES).properties,
    read(parent, context) {
      const { http, command } = readKeys(SOURCES, parent, context);
      const source = command ? !http && { command } : http;
      return source || parent.fail('there must be one way to sample; give either "http" or "command"');
    },
    write: (source) => ('command' in source ? source : { http: source }),
  },
  nodes: keyWithDefault('nodes', nodeList('The nodes to sample'), ({ nodes }) => defaultChaosNodes(nodes)),
  everyNs: EVERY,
  timeoutNs: keyWithDefault('timeout', positiveDelay('How long a node has to answer'), (context, parent) =>
    EVERY.read(parent, context),
  ),
};

export const sample: Check<SampleSpec | undefined, Set<string>> = {
  key: optionalKey('sample', objectOf(KEYS, 'How the observer asks each node for its state')),
  needs: ({ source }) => ('command' in source ? source : {}),
  start: () => new Set(),
  round(answered, { nodes }) {
    for (const { name, sample } of nodes) if (sample !== undefined) answered.add(name);
    return [];
  },
  end(answered, _, rounds) {
    const silent = rounds.at(-1)?.nodes.find(({ name }) => !answered.has(name));
    const advice = 'check how it is sampled, or leave it out of "nodes"';
    if (silent) return { lacks: `${silent.name} gave no sample: ${silent.error}; ${advice}` };
    return rounds.length > 0 ? {} : { lacks: 'none was taken' };
  },
};
