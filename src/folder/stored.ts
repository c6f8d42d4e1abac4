// Makes a run folder ready to run again: finds its project, rebuilds its surroundings and sees what has changed.
import { existsSync } from 'node:fs';
import { delimiter, relative, resolve } from 'node:path';
import { ifDefined } from '../base/defined.ts';
import { exactEnvironment } from '../base/own-invocation.ts';
import { ancestorsOf, isInside, movePath } from '../base/paths.ts';
import { listed } from '../base/words.ts';
import type { TransportName } from '../host/guests.ts';
import { hostPathOf } from '../host/root-map.ts';
import { scratchRoot } from '../host/scratch.ts';
import { HostView } from '../host/storage/host-view.ts';
import { changesOnHost, datesIn } from '../host/storage/sightings.ts';
import { fixedPath } from '../run/environment.ts';
import type { RunSetup } from '../run/setup.ts';
import { hashCommands, hashSecret, machineDifferences, machineFingerprint } from './fingerprint.ts';
import type { Manifest } from './format.ts';
import { HUNT_FILES } from './layout.ts';
import { readRunFolder, type RunFolder } from './reader.ts';

export interface StoredRun extends RunFolder {
  setup: RunSetup;
  /** Why the digest need not match. Empty if it must. */
  changes: string[];
  /** Folders change far too often for that to count before a digest has differed. */
  changedListings: string[];
  /** The host's files that have other bytes now. */
  edited: string[];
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

/** Today's variables, as far as the recorded run had them. A program that today's PATH lacks is sought where it was. */
function environmentFor({ manifest, schedule }: RunFolder, env: NodeJS.ProcessEnv): Record<string, string> {
  const { environment, environment_salt: salt } = manifest;
  if (!salt) return { ...environment, PATH: fixedPath(schedule, [env.PATH, environment.PATH].join(delimiter)) };
  return Object.fromEntries(
    Object.keys(environment).flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])),
  );
}

function changedVariables({ environment, environment_salt: salt }: Manifest, now: Record<string, string>): string[] {
  if (!salt) return now.PATH === environment.PATH ? [] : [`PATH finds the programs elsewhere now: ${now.PATH}`];
  const differs = (name: string) => now[name] === undefined || hashSecret(salt, now[name]) !== environment[name];
  return listed('environment variables have changed', Object.keys(environment).filter(differs));
}

function otherChanges({ manifest: { fingerprint, commands }, result, schedule }: RunFolder): string[] {
  if (!fingerprint) return ['the recorded run is incomplete'];
  return [
    ...((commands ?? hashCommands(schedule)) === hashCommands(schedule)
      ? []
      : ["the nodes' commands have been edited"]),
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

  const stored = readRunFolder(path);
  const { manifest } = stored;
  const { root, attached, terminal, origin } = manifest;
  const hostRoot = findRoot(stored);
  const rootMap = hostRoot === root ? undefined : { guest: root, host: hostRoot };
  // A hunt's folder was hidden along with the failure inside it.
  const huntFolder = resolve(stored.folder, '..');
  const setup: RunSetup = {
    transport,
    attached,
    terminal,
    origin,
    descriptors: manifest.descriptors,
    userPath: ifDefined(manifest.user_path, (recorded) => [recorded, process.env.PATH].join(delimiter)),
    environment: environmentFor(stored, exactEnvironment()),
    hiddenPaths: [existsSync(resolve(huntFolder, HUNT_FILES.summary)) ? huntFolder : stored.folder],
    rootMap,
    notice: (text) => reopening.notice(text),
  };
  const seen = { ...manifest, files: manifest.fingerprint?.files ?? {} };
  const host = changesOnHost(new HostView({ ...setup, hiddenPaths: [...setup.hiddenPaths, scratchRoot()] }), seen);
  // A fresh checkout gives the same files other dates. After an edit, tools such as make need the true ones.
  if (host.edited.length === 0) setup.dates = datesIn(seen);
  const inProject = (paths: string[]) => paths.map((path) => (isInside(path, root) ? relative(root, path) : path));
  const changes = [
    ...listed('the code has changed', inProject(host.edited)),
    ...listed('files that guests look for have come, gone or changed', inProject(host.probed)),
    ...changedVariables(manifest, setup.environment),
    ...otherChanges(stored),
  ];
  const changedListings = listed('folders that guests list hold other names now', host.listed);
  return { ...stored, setup, changes, changedListings, edited: host.edited.map((path) => hostPathOf(path, rootMap)) };
}
