import { xxh64 } from '@node-rs/xxhash';
import type { Model } from '../../../types/checks.d.ts';
import { canonicalJson } from '../json.ts';

/** Stores answer null for a key that was never written, and numbers as text. */
function asText(value: unknown): string {
  return typeof value === 'string' ? value : value === null ? '' : canonicalJson(value);
}

/** One key's text. The hash grows with it, so that an append costs its own length and not that of the whole. */
interface Text {
  text: string;
  hash: bigint;
}

const EMPTY: Text = { text: '', hash: 0n };

function append(state: Text, more: string): Text {
  return more === '' ? state : { text: state.text + more, hash: xxh64(more, state.hash) };
}

export const keyValue: Model<Text> = {
  init: () => EMPTY,
  step(state, { f, value, result }) {
    if (f === 'put') return state.text === asText(value) ? state : append(EMPTY, asText(value));
    if (f === 'append') return append(state, asText(value));
    return asText(result) === state.text ? state : undefined;
  },
  fingerprint: ({ text, hash }) => `${text.length}:${hash}`,
  partition: ({ key }) => key,
  prune(operations) {
    const texts = operations.flatMap(({ f, result }) => (f === 'get' ? asText(result) : []));
    // A text that a later one starts with has nothing more to show.
    const seen = texts.filter((text, at) => !texts[at + 1]?.startsWith(text));
    return operations.filter(
      ({ outcome, value }) => outcome !== 'info' || seen.some((text) => text.includes(asText(value))),
    );
  },
  isReadOnly: ({ f }) => f === 'get',
  reject({ f, key }) {
    if (!['get', 'put', 'append'].includes(f)) {
      return `kv has no operation "${f}"; use get, put or append, or another model`;
    }
    return key === undefined ? '"key" is missing; every kv operation needs one' : undefined;
  },
  describe: ({ text }) => JSON.stringify(text),
};
