import { existsSync } from 'node:fs';
import type { Static } from '@sinclair/typebox';
import { UsageError } from '../base/errors.ts';
import { readText } from '../base/read-text.ts';
import { loadValidators } from '../base/validators.ts';
import type { FOLDER_FORMATS } from './format.ts';

type Formats = typeof FOLDER_FORMATS;

function parse<Name extends keyof Formats>(path: string, text: string, format: Name): Static<Formats[Name]> {
  const matches = loadValidators<Formats>('run-folder')[format];
  try {
    const value: unknown = JSON.parse(text);
    if (matches(value)) return value;
  } catch {
    // Reported below.
  }
  throw new UsageError(`${path} is damaged: it is not what Weft wrote`);
}

export function readJsonFile<Name extends keyof Formats>(path: string, format: Name) {
  return parse(path, readText(path), format);
}

/** A file that is missing has no lines. */
export function readJsonLines<Name extends keyof Formats>(path: string, format: Name) {
  // A last line without its end was cut short when the run was killed.
  const lines = existsSync(path) ? readText(path).split('\n').slice(0, -1) : [];
  return lines.map((line) => parse(path, line, format));
}
