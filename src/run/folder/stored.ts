// Makes a run folder ready to run again: finds its project, rebuilds its surroundings and sees what has changed.
import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { exactEnvironment } from '../../base/own-invocation.ts';
import { ancestorsOf, isInside, movePath } from '../../base/paths.ts';
import { listed } from '../../base/words.ts';
import type { TransportName } from '../../host/guests.ts';
import type { RunSetup } from '../setup.ts';
import { hashFile, hashSecret, machineDifferences, machineFingerprint } from './fingerprint.ts';
import { HUNT_FILES } from './layout.ts';
import { readRunFolder, type RunFolder } from './reader.ts';

export interface StoredRun extends RunFolder {
  setup: RunSetup;
  /** Why the digest need not match. Empty if it must. */
  changes: string[];
}

/** Where the project is now: wherever most of its files are, of the places that it may have moved to. */
function findRoot({ folder, manifest, schedule }: RunFolder): string {
  const { root } = manifest;
  const paths = [...Object.keys(manifest.fingerprint?.files ?? {}), ...schedule.nodes.map((node) => node.cwd)];
  const inProject = root === '/' ? [] : paths.filter((path) => isInside(path, root));
  const found = (place: string) => inProject.filter((path) => existsSync(movePath(path, root, place))).length;
  // A run folder inside the project moves with it. One outside says less than the project's old place.
  const beside = resolve(folder, manifest.root_from_folder);
  const places = [...(isInside(folder, beside) ? [beside, root] : [root, beside]), ...ancestorsOf(process.cwd())];
  const counts = [...new Set(places)].map((place) => ({ place, count: found(place) }));
  const best = counts.reduce((most, next) => (next.count > most.count ? next : most));
  // Any folder holds a working directory that is the root itself, so that alone is no evidence of a move.
  return best.count > inProject.filter((path) => path === root).length || !existsSync(root) ? best.place : root;
}

function changesSince({ manifest, result }: RunFolder, hostRoot: string, env: NodeJS.ProcessEnv): string[] {
  const { fingerprint, root, environment, environment_salt: salt } = manifest;
  if (!fingerprint) return ['the recorded run is incomplete'];
  const files = Object.entries(fingerprint.files).filter(
    ([path, hash]) => hashFile(movePath(path, root, hostRoot)) !== hash,
  );
  const variables = Object.keys(environment).filter(
    (name) => salt && (env[name] === undefined || hashSecret(salt, env[name]) !== environment[name]),
  );
  return [
    ...listed(
      'the code has changed',
      files.map(([path]) => (isInside(path, root) ? relative(root, path) : path)),
    ),
    ...listed('environment variables have changed', variables),
    ...machineDifferences(machineFingerprint(), fingerprint),
    ...(result.exactly_replayable ? [] : ['a busy guest was parked, at a point that cannot be repeated']),
  ];
}

export interface Reopening {
  transport?: TransportName;
  notice(text: string): void;
}

export function openStoredRun(path: string, reopening: Reopening): StoredRun {
  const { transport = 'mailbox' } = reopening;
  const env = exactEnvironment();
  const stored = readRunFolder(path);
  const { root, attached, terminal, environment, environment_salt: salt } = stored.manifest;
  const hostRoot = findRoot(stored);
  const inherited = Object.keys(environment).flatMap((name) =>
    env[name] === undefined ? [] : [[name, env[name]] as const],
  );
  const rootMap = hostRoot === root ? undefined : { guest: root, host: hostRoot };
  // A hunt's folder was hidden along with the failure inside it.
  const huntFolder = resolve(stored.folder, '..');
  const setup: RunSetup = {
    transport,
    attached,
    terminal,
    environment: salt ? Object.fromEntries(inherited) : environment,
    hiddenPaths: [existsSync(resolve(huntFolder, HUNT_FILES.summary)) ? huntFolder : stored.folder],
    rootMap,
    notice: (text) => reopening.notice(text),
  };
  return { ...stored, setup, changes: changesSince(stored, hostRoot, env) };
}
