import { dirname, parse, resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { readText, STDIN } from '../base/read-text.ts';
import { type Failure, Field, type KeyPath } from '../spec/field.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { Document, SyntaxFailure } from './document/document.ts';
import { parseJson } from './document/json.ts';
import { plain } from './document/plain.ts';
import { parseYaml } from './document/yaml.ts';
import { readNodeNames } from './keys/names.ts';
import { SCENARIO } from './keys/scenario.ts';
import { validate } from './validate.ts';

/** Throws a UsageError of the form `file:line:column: where: cause; fix`. */
export function loadScenario(path: string): Scenario {
  // The paths in a piped scenario start at the working directory.
  return scenarioFromText(readText(path), path === STDIN ? 'scenario' : path);
}

/** `path` picks the syntax, anchors relative paths and names the file in errors. */
export function scenarioFromText(text: string, path: string): Scenario {
  const failAt: SyntaxFailure = (offset, message) => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new UsageError(`${path}:${lines.length}:${lines.at(-1)!.length + 1}: ${message}`);
  };
  const document = parseDocument(text, path, failAt);
  const fail: Failure = (at, message, part = 'value') => failAt(document.offsetOf(at, part), describe(at, message));
  return read(document.value, dirname(resolve(path)), parse(path).name, fail);
}

/** For a scenario that a program built. Values beyond 2^53 are strings or bigints. */
export function scenarioFromValue(value: unknown, baseDir: string): Scenario {
  return read(value, resolve(baseDir), 'scenario', (at, message) => {
    throw new UsageError(describe(at, message));
  });
}

function parseDocument(text: string, path: string, fail: SyntaxFailure): Document {
  try {
    return /\.ya?ml$/i.test(path) ? parseYaml(text, fail) : parseJson(text, fail);
  } catch (error) {
    // Both parsers recurse.
    if (error instanceof RangeError) fail(0, 'the file is nested too deeply; check its brackets');
    throw error;
  }
}

function read(value: unknown, baseDir: string, defaultName: string, fail: Failure): Scenario {
  const file = new Field({ name: defaultName, ...validate(plain(value, fail), fail) }, [], fail);
  return SCENARIO.read(file, { nodes: readNodeNames(file), baseDir });
}

function describe(path: KeyPath, message: string): string {
  const where = path.map((step, depth) => (typeof step === 'number' ? `[${step}]` : depth ? `.${step}` : step));
  return path.length > 0 ? `${where.join('')}: ${message}` : message;
}
