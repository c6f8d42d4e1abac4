// Node turns bytes that are not UTF-8 into U+FFFD, but guests must get their arguments and variables as they were given.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';

/** In a string that is not UTF-8, each high byte becomes this plus its value: a lone surrogate, which JSON can hold. */
export const ESCAPED_BYTES_START = 0xdc00;

function exactStrings(file: 'cmdline' | 'environ'): string[] {
  const escape = (byte: string) => String.fromCharCode(ESCAPED_BYTES_START + byte.charCodeAt(0));
  return readFileSync(`/proc/self/${file}`, 'latin1')
    .split('\0')
    .slice(0, -1)
    .map((text) => {
      const bytes = Buffer.from(text, 'latin1');
      return isUtf8(bytes) ? bytes.toString() : text.replace(/[\x80-\xff]/g, escape);
    });
}

const isDamaged = (text = '') => text.includes('\uFFFD');

/** `words` are this process's last arguments. */
export function exactArguments(words: string[]): string[] {
  return words.some(isDamaged) ? exactStrings('cmdline').slice(-words.length) : words;
}

/** The commands' first line moves these aside, since Node would obey them for Weft itself, outside the simulation. */
export const GUESTS_ONLY = ['NODE_OPTIONS', 'NODE_V8_COVERAGE'];

export function exactEnvironment(): NodeJS.ProcessEnv {
  const variables = { ...process.env };
  for (const name of Object.keys(variables).filter((name) => isDamaged(variables[name]))) {
    const exact = exactStrings('environ').find((variable) => variable.startsWith(`${name}=`));
    if (exact) variables[name] = exact.slice(name.length + 1);
  }
  for (const name of GUESTS_ONLY) {
    const value = variables[`WEFT_GUEST_${name}`] || variables[name];
    delete variables[`WEFT_GUEST_${name}`];
    delete variables[name];
    if (value) variables[name] = value;
  }
  return variables;
}
