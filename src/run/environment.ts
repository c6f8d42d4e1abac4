import { accessSync, constants } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { ifDefined } from '../base/defined.ts';
import { observerCommands } from '../checks/kinds/index.ts';
import { GUEST_HOME } from '../disk/mounts.ts';
import { fromBytePath, toBytePath } from '../disk/path-text.ts';
import { GUEST_USER } from '../kernel/machine/identity.ts';
import { USER_PATH_FOLDER } from '../kernel/machine/user-path.ts';
import type { NodeSpec, Scenario } from '../spec/scenario.ts';

const STANDARD_PATH = ['/usr/local/sbin', '/usr/local/bin', '/usr/sbin', '/usr/bin', '/sbin', '/bin'];
/** Shells change these between two commands, and they would make one seed give two runs. */
const VOLATILE = ['_', 'OLDPWD', 'SHLVL', 'PWD'];

function holdsProgram(folder: string, name: string): boolean {
  try {
    accessSync(join(folder, name), constants.X_OK);
    return isAbsolute(folder);
  } catch {
    return false;
  }
}

function supplierOf(name: string, userPath: string): string | undefined {
  const found = userPath.split(delimiter).find((folder) => holdsProgram(folder, name));
  return found === STANDARD_PATH.find((folder) => holdsProgram(folder, name)) ? undefined : found;
}

/** In the kernel's form, with a character for each byte. */
export function findUserProgram(name: string, userPath: string): string | undefined {
  return ifDefined(supplierOf(fromBytePath(name), userPath), (folder) => `${toBytePath(folder)}/${name}`);
}

/** Only those of the user's folders that supply a program, so that the rest of their PATH cannot change a run. */
export function fixedPath({ nodes, checks }: Scenario, userPath: string): string {
  const programs = [
    ...nodes.flatMap(({ program, image }) => (image ? [] : program)),
    ...observerCommands(checks).map(([program]) => program!),
  ];
  const names = new Set(['node', ...programs.filter((program) => !program.includes('/'))]);
  const supplying = [...names].flatMap((name) => supplierOf(name, userPath) ?? []);
  return [...new Set([...supplying, USER_PATH_FOLDER, ...STANDARD_PATH])].join(delimiter);
}

export function baseEnvironment(scenario: Scenario, user: NodeJS.ProcessEnv): Record<string, string> {
  if (!scenario.inheritEnv) {
    return { PATH: fixedPath(scenario, user.PATH ?? ''), HOME: GUEST_HOME, USER: GUEST_USER, LANG: 'C.UTF-8' };
  }
  const names = Object.keys(user).filter((name) => !VOLATILE.includes(name));
  return Object.fromEntries(names.sort().map((name) => [name, user[name]!]));
}

export function environmentOf(node: NodeSpec, base: Record<string, string>): Record<string, string> {
  const own = { PWD: node.cwd, WEFT_NODE_ID: `${node.id}`, WEFT_NODE_NAME: node.name };
  const usual = base.PATH ?? STANDARD_PATH.join(delimiter);
  const PATH = node.env.PATH?.replaceAll('$PATH', () => usual) ?? usual;
  return Object.assign({ ...base, PATH, ...own }, node.env, { PATH });
}
