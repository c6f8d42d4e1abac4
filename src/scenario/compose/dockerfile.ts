// What a Dockerfile says of running its image, so that a Node project can run from its checkout.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type * as Ast from 'dockerfile-ast';
import { UsageError } from '../../base/errors.ts';
import { packagePath, requireFromPackage } from '../../base/package-path.ts';
import { isInside } from '../../base/paths.ts';
import { readText } from '../../base/read-text.ts';
import type { ImageConfig } from '../../host/images/cache.ts';
import type { Mount } from '../../spec/scenario.ts';
import { goDurationNs } from '../expand/health.ts';
import type { Service } from './project.ts';

const NODE_IMAGE = /(^|\/)node(js\d*)?([:@-]|$)/;

/** Otherwise npm asks for its own latest version, which would read as a host that the project needs. */
export const QUIET_NPM = { npm_config_update_notifier: 'false' };

interface Stage {
  name: string | undefined;
  base: string;
  config: ImageConfig & { WorkingDir: string };
  env: Record<string, string>;
  /** Sources are on the host. */
  copies: Required<Pick<Mount, 'at' | 'from'>>[];
}

function substituted(text: string, variables: Record<string, string | undefined>): string {
  return text.replace(
    /(?<!\\)\$(?:(\w+)|\{(\w+)(?::?([-+])([^}]*))?\})/g,
    (_, bare?: string, braced?: string, sign?: string, word = '') => {
      const value = variables[bare ?? braced!] ?? '';
      return sign === '+' ? value && (word as string) : value || (word as string);
    },
  );
}

/** The exec form, or else what a shell is to run. */
function commandIn(text: string): string[] {
  try {
    if (text.startsWith('[')) return (JSON.parse(text) as unknown[]).map(String);
  } catch {
    // Docker takes that for the shell form too.
  }
  return ['/bin/sh', '-c', text];
}

const textOf = (instruction: Ast.Instruction) =>
  (instruction.getArgumentsContent() ?? '').replace(/\\\s*\n/g, '').trim();
const flagsOf = (instruction: Ast.Instruction): Record<string, string | undefined> =>
  Object.fromEntries(
    (instruction as Ast.ModifiableInstruction).getFlags().map((flag) => [flag.getName(), flag.getValue() ?? '']),
  );

function addCopies({ copies, config }: Stage, context: string, text: string): void {
  const sources = text.startsWith('[') ? commandIn(text) : text.split(/\s+/);
  const written = sources.pop()!;
  const at = resolve(config.WorkingDir, written);
  for (const from of sources
    .map((source) => join(context, source.replace(/package\*\.json$/, 'package.json')))
    .filter(existsSync)) {
    const isInto =
      !statSync(from).isDirectory() && (/(^|\/)\.?$/.test(written) || sources.length > 1 || at === config.WorkingDir);
    copies.push({ from: resolve(from), at: isInto ? join(at, basename(from)) : at });
  }
}

function healthIn(instruction: Ast.Instruction): ImageConfig['Healthcheck'] {
  const flags = flagsOf(instruction);
  const [, command] = /^CMD\s+([^]*)/i.exec(textOf(instruction)) ?? [];
  const [Interval, StartPeriod, StartInterval] = ['interval', 'start-period', 'start-interval'].map((name) =>
    goDurationNs(flags[name]),
  );
  return command ? { Test: ['CMD', ...commandIn(command)], Interval, StartPeriod, StartInterval } : null;
}

function stagesIn(text: string, { context, args: given = {} }: NonNullable<Service['build']>): Stage[] {
  const { DockerfileParser } = requireFromPackage(packagePath('dist/dockerfile.cjs')) as typeof Ast;
  const stages: Stage[] = [];
  const args: Record<string, string | undefined> = { PATH: '$PATH' };
  for (const instruction of DockerfileParser.parse(text).getInstructions()) {
    const stage = stages.at(-1);
    const keyword = instruction.getKeyword();
    const expand = (written: string) => substituted(written, { ...args, ...stage?.env });
    if (keyword === 'ARG' || keyword === 'ENV') {
      for (const property of (instruction as Ast.PropertyInstruction).getProperties()) {
        const name = property.getName();
        const value = property.getValue();
        if (keyword === 'ARG') args[name] = given[name] ?? (value === null ? args[name] : expand(value));
        else if (stage) stage.env[name] = expand(value ?? '');
      }
    } else if (keyword === 'FROM') {
      const [base = '', , name] = expand(textOf(instruction)).split(/\s+/);
      const fresh = { base, config: { WorkingDir: '/' }, env: {}, copies: [] };
      stages.push({
        ...structuredClone(stages.find((each) => each.name === base.toLowerCase()) ?? fresh),
        name: name?.toLowerCase(),
      });
    } else if (!stage) continue;
    else if (keyword === 'WORKDIR') {
      stage.config.WorkingDir = resolve(stage.config.WorkingDir, expand(textOf(instruction)).replaceAll('"', ''));
    } else if (keyword === 'CMD') stage.config.Cmd = commandIn(textOf(instruction));
    else if (keyword === 'ENTRYPOINT') stage.config.Entrypoint = commandIn(textOf(instruction));
    else if (keyword === 'STOPSIGNAL') stage.config.StopSignal = expand(textOf(instruction));
    else if (keyword === 'HEALTHCHECK') stage.config.Healthcheck = healthIn(instruction);
    else if ((keyword === 'COPY' || keyword === 'ADD') && flagsOf(instruction).from === undefined) {
      addCopies(stage, context, expand(textOf(instruction)));
    }
  }
  return stages;
}

/** The folder of the package is the working directory. What was copied elsewhere is mounted there. */
function mountsOf({ copies, config: { WorkingDir: at } }: Stage, context: string): Mount[] {
  const ofPackage = copies.flatMap((copy) => {
    if (copy.at === join(at, 'package.json')) return dirname(copy.from);
    return copy.at === at && existsSync(join(copy.from, 'package.json')) ? copy.from : [];
  });
  const from = ofPackage[0] ?? context;
  const elsewhere = copies.filter((copy) => !isInside(copy.at, at) || join(from, relative(at, copy.at)) !== copy.from);
  const isFolder = (path: string) => statSync(path).isDirectory();
  const entriesOf = (folder: Required<Pick<Mount, 'at' | 'from'>>) =>
    readdirSync(folder.from).map((name) => ({ at: join(folder.at, name), from: join(folder.from, name) }));
  // COPY adds to a folder, where a mount would cover it.
  const added = elsewhere.flatMap((copy) => (isFolder(copy.from) && !isInside(at, copy.at) ? entriesOf(copy) : copy));
  return [...(at === '/' ? entriesOf({ at, from }) : [{ at, from }]), ...added];
}

/** Undefined unless the image that it builds is one of Node's. */
export function readNodeBuild(
  build: NonNullable<Service['build']>,
): { config: ImageConfig; mounts: Mount[] } | undefined {
  const { context, dockerfile = 'Dockerfile', dockerfile_inline: inline, target } = build;
  if (!context.startsWith('/')) return undefined;
  const stages = stagesIn(inline ?? readText(resolve(context, dockerfile)), build);
  const stage = target ? stages.find(({ name }) => name === target.toLowerCase()) : stages.at(-1);
  if (!stage) throw new UsageError(`its Dockerfile has no stage${target ? ` named "${target}"` : ''}`);
  if (!NODE_IMAGE.test(stage.base)) return undefined;
  const Env = Object.entries({ ...QUIET_NPM, ...stage.env }).map(([name, value]) => `${name}=${value}`);
  // Node's own images start that, and those without a shell are handed only a script.
  const usual = stage.base.includes('distroless')
    ? { Entrypoint: ['node'] }
    : stage.config.Entrypoint
      ? {}
      : { Cmd: ['node'] };
  return { config: { ...usual, ...stage.config, Env }, mounts: mountsOf(stage, context) };
}
