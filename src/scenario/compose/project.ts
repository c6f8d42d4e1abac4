// A Compose project as Docker's own tool reads it, with interpolation, `extends`, profiles and env files done.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { runTool } from '../../base/run-tool.ts';

export const COMPOSE_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];
const TOOLS = [['docker', 'compose'], ['docker-compose']];

export interface Volume {
  type: string;
  source?: string;
  target: string;
  read_only?: boolean;
}

export interface Service {
  image?: string;
  build?: {
    context: string;
    dockerfile?: string;
    dockerfile_inline?: string;
    target?: string;
    args?: Record<string, string>;
  };
  entrypoint?: string[];
  command?: string[];
  /** Null for one that is passed on, and is not set here. */
  environment?: Record<string, string | null>;
  working_dir?: string;
  user?: string;
  hostname?: string;
  container_name?: string;
  links?: string[];
  networks?: Record<string, { aliases?: string[] } | null>;
  scale?: number;
  deploy?: { replicas?: number; restart_policy?: { condition?: string; delay?: string } };
  volumes?: Volume[];
  secrets?: { source: string; target?: string }[];
  configs?: { source: string; target?: string }[];
  ports?: { target: number; published?: string; protocol?: string }[];
  expose?: string[];
  restart?: string;
  stop_signal?: string;
  stop_grace_period?: string;
  healthcheck?: {
    test?: string[];
    disable?: boolean;
    interval?: string;
    start_period?: string;
    start_interval?: string;
  };
  depends_on?: Record<string, { condition: string }>;
}

type Sources = Record<string, { file?: string; environment?: string; content?: string } | undefined>;

export interface Project {
  name: string;
  services: Record<string, Service>;
  secrets?: Sources;
  configs?: Sources;
}

/** As `docker compose up` does, a file of a usual name brings its override with it. */
function withOverride(files: string[]): string[] {
  const overrides = ['yaml', 'yml'].map((ending) => files[0]!.replace(/\.ya?ml$/, `.override.${ending}`));
  const isUsual = files.length === 1 && COMPOSE_FILES.includes(basename(files[0]!));
  return [...files, ...(isUsual ? overrides.filter(existsSync).slice(0, 1) : [])];
}

/** It writes each dollar twice, as in a Compose file. */
function unescaped(key: string, value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('$$', () => '$');
  return key === 'command' || key === 'entrypoint' ? (value ?? undefined) : value;
}

export function readProject(files: string[]): { project: Project; warnings: string[] } {
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new UsageError(`${missing} does not exist`);
  const args = [...withOverride(files).flatMap((file) => ['--file', file]), 'config', '--format', 'json'];
  for (const tool of TOOLS) {
    const { status, stdout, stderr } = runTool([...tool, ...args]);
    const warnings = [...stderr.matchAll(/level=warning msg="(.*)"/g)].map(([, text]) => text!.replaceAll('\\"', '"'));
    if (status === 0) {
      return {
        project: JSON.parse(stdout, unescaped) as Project,
        warnings: warnings.filter((text) => !text.includes('is obsolete')),
      };
    }
    if (runTool([...tool, 'version']).status === 0) throw new UsageError(stderr.trim().split('\n').at(-1));
  }
  throw new UsageError(
    'reading it needs "docker compose" or "docker-compose" of version 2 or later, but no daemon; install one',
  );
}
