// Finds the command that most likely starts the project in a folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { readText } from '../../base/read-text.ts';
import { COMPOSE_FILES } from '../../scenario/compose/project.ts';

const SERVER_FILES = ['server.js', 'server.mjs', 'server.cjs', 'app.js', 'app.mjs', 'app.cjs'];
const NEEDS_NO_SHELL = /^[\w-]+( +[\w@%+=:,./-]+)*$/;
const INTEGRATION_TESTS = /^(tests?[:-])?(integration|e2e|int)([:-]tests?)?$/;
const NPM_PLACEHOLDER = 'no test specified';

interface PackageFile {
  main?: string;
  scripts?: Record<string, string>;
}

function readPackage(path: string): PackageFile {
  if (!existsSync(path)) return {};
  const text = readText(path);
  try {
    return { ...(JSON.parse(text) as PackageFile) };
  } catch (error) {
    throw new UsageError(`${path}: ${(error as Error).message}`);
  }
}

/** Starting npm would take longer than the rest of a short run. */
function withoutNpm(script: string, folder: string): string[] | undefined {
  if (!NEEDS_NO_SHELL.test(script)) return undefined;
  const [name, ...args] = script.split(/ +/);
  if (name === 'node') return [name, ...args];
  const program = `./node_modules/.bin/${name}`;
  return existsSync(join(folder, program)) ? [program, ...args] : undefined;
}

/** What a scenario is to be about: a command, a Compose stack, or a command that uses one. */
export interface Subject {
  command?: string[];
  compose?: string;
}

export function subjectIn(folder: string, given: string[]): Subject {
  const compose = COMPOSE_FILES.find((name) => existsSync(join(folder, name)));
  if (given.length > 0 || !compose) return { compose, command: given.length > 0 ? given : projectCommand(folder) };
  const { scripts = {} } = readPackage(join(folder, 'package.json'));
  const tests = Object.keys(scripts).find((name) => INTEGRATION_TESTS.test(name));
  return {
    compose,
    command: tests === undefined ? undefined : (withoutNpm(`${scripts[tests]}`, folder) ?? ['npm', 'run', tests]),
  };
}

export function projectCommand(folder: string): string[] {
  const { main, scripts = {} } = readPackage(join(folder, 'package.json'));
  const script = (name: string) => {
    const text = scripts[name];
    if (typeof text !== 'string' || text.includes(NPM_PLACEHOLDER)) return undefined;
    return (scripts[`pre${name}`] ? undefined : withoutNpm(text, folder)) ?? ['npm', name];
  };
  const file = (...names: (string | undefined)[]) => {
    const found = names.find((name) => typeof name === 'string' && existsSync(join(folder, name)));
    return found ? ['node', found] : undefined;
  };
  // A library's main file does nothing by itself, so its tests come first.
  const command = script('start') ?? file(...SERVER_FILES) ?? script('test') ?? file(main, 'index.js');
  if (command) return command;
  throw new UsageError(
    'found no start script, test script or server.js here; name the command, as in: weft init -- node app.js',
  );
}
