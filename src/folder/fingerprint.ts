// What must be the same for a replay to give the same digest.
import { readFileSync } from 'node:fs';
import { nodeCrypto } from '../base/builtins.ts';
import { packagePath } from '../base/package-path.ts';
import { needsOf } from '../checks/kinds/index.ts';
import { resolveOnHost } from '../disk/file-system.ts';
import { toBytePath } from '../disk/path-text.ts';
import { hashText } from '../host/storage/hash.ts';
import type { Sightings } from '../host/storage/sightings.ts';
import type { Run } from '../run/run.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { Fingerprint } from './format.ts';

type Machine = Omit<Fingerprint, 'files'>;

export function machineFingerprint(): Machine {
  const cpu = readFileSync('/proc/cpuinfo', 'utf8').split('\n\n')[0]!;
  const lines = cpu.split('\n').filter((line) => /^(vendor_id|cpu family|model|flags)\s*:/.test(line));
  return { weft: readFileSync(packagePath('dist/build-id'), 'utf8'), cpu: hashText(lines.join()) };
}

/** What the run has seen of the host. Checker modules count too, though they run outside it. */
export function sightingsIn({ storage, schedule: { checks } }: Run): Sightings {
  for (const { module } of needsOf(checks)) {
    if (module) storage.exposeHost(resolveOnHost(storage, toBytePath(module)));
  }
  return storage.sightings();
}

/** Users try a fix by changing a node's arguments or variables in `schedule.json`. */
export function hashCommands({ nodes }: Scenario): string {
  return hashText(
    JSON.stringify(
      nodes.map(({ program, args, env, cwd, image }) => [program, args, env, cwd, ...(image ? [image.digest] : [])]),
    ),
  );
}

export function machineDifferences(here: Machine, other: Machine): string[] {
  return [
    ...(here.weft === other.weft ? [] : ['this is another build of Weft']),
    ...(here.cpu === other.cpu ? [] : ['this is another kind of CPU']),
  ];
}

export function hashSecret(salt: string, value: string): string {
  return nodeCrypto().createHmac('sha256', salt).update(value).digest('hex').slice(0, 16);
}
