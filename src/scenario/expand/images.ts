// Gives each node with an image what that image's configuration says, where the node says nothing itself.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defined } from '../../base/defined.ts';
import { UsageError } from '../../base/errors.ts';
import { cachedImage, contentPath, entryAt, type ImageConfig } from '../../host/images/cache.ts';
import { findImage } from '../../host/images/find.ts';
import { readinessFor } from './health.ts';
import { type Expansion, nameOf, withRemarks, type WrittenNode } from './written.ts';

const IS_PATH = /^\.{0,2}\/|\.(tar|tgz|tar\.gz)$/;

function tableIn(digest: string, path: string): string[][] {
  const entry = entryAt(cachedImage(digest).root, path);
  const text = entry?.type === 'file' ? readFileSync(contentPath(digest, entry), 'utf8') : '';
  return text.split('\n').map((line) => line.split(':'));
}

function accountIn(digest: string, written: string) {
  const [user = '', group] = written.split(':');
  function rowIn(rows: string[][], wanted: string, what: string) {
    const row = rows.find(([name, , id]) => name === wanted || id === wanted);
    if (!row && !/^\d+$/.test(wanted)) throw new UsageError(`the image has no ${what} named "${wanted}"`);
    return row ?? ['', '', wanted];
  }
  const [name = '', , uid, ownGid = '0', , home = '/'] = rowIn(tableIn(digest, '/etc/passwd'), user, 'user');
  const groupRows = tableIn(digest, '/etc/group');
  const gid = Number(group ? rowIn(groupRows, group, 'group')[2] : ownGid);
  const further = group || !name ? [] : groupRows.filter(([, , , members]) => members?.split(',').includes(name));
  return {
    home,
    ids: { uid: Number(uid), gid, groups: [...new Set([gid, ...further.map(([, , id]) => Number(id))])] },
  };
}

/** A program of the node's own replaces the whole command line, and its arguments alone replace the image's. */
export function withConfig(node: WrittenNode, config: ImageConfig): WrittenNode {
  const { Entrypoint, Cmd, Env, WorkingDir, StopSignal, Healthcheck } = config;
  const words = node.program
    ? [node.program, ...(node.args ?? [])]
    : [...(Entrypoint ?? []), ...(node.args ?? Cmd ?? [])];
  const [program, ...args] = words;
  if (!program) throw new UsageError('its image names no command; give it one');
  const variables = (Env ?? []).map((pair) => [pair.split('=', 1)[0]!, pair.slice(pair.indexOf('=') + 1)] as const);
  const usual = defined({ stop_signal: StopSignal || undefined, ready: readinessFor(Healthcheck) });
  const env = { ...Object.fromEntries(variables), ...node.env };
  return { ...usual, ...node, program, args, env, cwd: resolve('/', WorkingDir ?? '', node.cwd ?? '') };
}

function withImage(node: WrittenNode, name: string, source: string, advice: string | undefined): WrittenNode {
  const digest = findImage(source, advice);
  const { config } = cachedImage(digest);
  const { home, ids } = accountIn(digest, `${node.user ?? (config.User || '0')}`);
  const configured = withConfig(node, config);
  return { ids, ...configured, env: { HOSTNAME: name, HOME: home, ...configured.env }, image: { source, digest } };
}

export const withImages: Expansion = (file, baseDir, { mayLackImages }) => {
  const remarks: string[] = [];
  const nodes = file
    .get('nodes')!
    .items()
    .map((field, index) =>
      field.read((node) => {
        const { source, digest } =
          typeof node.image === 'string' ? { source: node.image, digest: undefined } : (node.image ?? {});
        if (source === undefined || digest !== undefined) return node;
        const name = nameOf(node, index);
        const isBuilt = file.value.compose !== undefined && source.endsWith(`-${name}`);
        try {
          const advice = isBuilt ? `build it with: docker compose build ${name}` : undefined;
          return withImage(node, name, IS_PATH.test(source) ? resolve(baseDir, source) : source, advice);
        } catch (error) {
          if (!mayLackImages || !(error instanceof UsageError)) throw error;
          remarks.push(`${name}: ${error.message}`);
          return node;
        }
      }),
    );
  return withRemarks({ ...file.value, nodes }, remarks);
};
