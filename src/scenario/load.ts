import { dirname, parse, resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { readText, STDIN } from '../base/read-text.ts';
import { type Failure, Field, type KeyPath } from '../spec/field.ts';
import type { Scenario } from '../spec/scenario.ts';
import { withCompose } from './compose/compose.ts';
import type { Document, SyntaxFailure } from './document/document.ts';
import { parseJson } from './document/json.ts';
import { plain } from './document/plain.ts';
import { parseYaml } from './document/yaml.ts';
import { withImages } from './expand/images.ts';
import { withStandIns } from './expand/stand-ins.ts';
import type { LoadOptions, WrittenScenario } from './expand/written.ts';
import { readNodeNames } from './keys/names.ts';
import { NODES_HINT } from './keys/nodes.ts';
import { SCENARIO } from './keys/scenario.ts';
import { validate } from './validate.ts';

/** Throws a UsageError of the form `file:line:column: where: cause; fix`. */
export function loadScenario(path: string, options?: LoadOptions): Scenario {
  // The paths in a piped scenario start at the working directory.
  return scenarioFromText(readText(path), path === STDIN ? 'scenario' : path, options);
}

/** `path` picks the syntax, anchors relative paths and names the file in errors. */
export function scenarioFromText(text: string, path: string, options?: LoadOptions): Scenario {
  const failAt: SyntaxFailure = (offset, message) => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new UsageError(`${path}:${lines.length}:${lines.at(-1)!.length + 1}: ${message}`);
  };
  const document = parseDocument(text, path, failAt);
  const fail: Failure = (at, message, part = 'value') => failAt(document.offsetOf(at, part), describe(at, message));
  return read(document.value, dirname(resolve(path)), parse(path).name, fail, options);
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

function read(value: unknown, baseDir: string, name: string, fail: Failure, options: LoadOptions = {}): Scenario {
  const given: WrittenScenario = { name, ...validate(plain(value, fail), fail) };
  if (!given.nodes && !given.compose) {
    fail([], `"nodes" is missing; add it (${NODES_HINT.replace('T', 't')}), or "compose"`);
  }
  let written = given;
  // The file has no place for what a translation added.
  const failInFile: Failure = (path, message, part) => {
    const [key, index = -1, ...rest] = path;
    if (key !== 'nodes' || Number(index) < (given.nodes?.length ?? 0)) return fail(path, message, part);
    const added = written.nodes![Number(index)]!;
    return fail([added.stand_in ? 'stand_ins' : 'compose'], `${added.name}: ${describe(rest, message)}`);
  };
  for (const expand of [withCompose, withStandIns, withImages]) {
    written = expand(new Field(written, [], failInFile), baseDir, options);
  }
  const file = new Field(given.compose ? validate(plain(written, failInFile), failInFile) : written, [], failInFile);
  return SCENARIO.read(file, { nodes: readNodeNames(file), baseDir });
}

function describe(path: KeyPath, message: string): string {
  const where = path.map((step, depth) => (typeof step === 'number' ? `[${step}]` : depth ? `.${step}` : step));
  return path.length > 0 ? `${where.join('')}: ${message}` : message;
}
