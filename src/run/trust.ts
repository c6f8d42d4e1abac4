// Makes nodes trust the authority of the stand-ins, beside what they trust already.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { packagePath } from '../base/package-path.ts';
import { openBacking, readWhole } from '../disk/bytes.ts';
import { followToInode } from '../disk/file-system.ts';
import { provideText } from '../disk/mounts.ts';
import { toBytePath } from '../disk/path-text.ts';
import type { Storage } from '../disk/storage.ts';
import type { Scenario } from '../spec/scenario.ts';
import { STAND_IN_KEYS_PATH, type StandInKeys } from '../wire/stand-in.ts';
import type { GuestNode } from '../world.ts';

/** Debian's and Alpine's. */
const SYSTEM_STORE = '/etc/ssl/certs/ca-certificates.crt';
const OTHER_STORES = ['/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
const AUTHORITY_ALONE = '/etc/ssl/certs/weft-stand-ins.pem';

const VARIABLES = {
  NODE_EXTRA_CA_CERTS: AUTHORITY_ALONE,
  SSL_CERT_FILE: SYSTEM_STORE,
  REQUESTS_CA_BUNDLE: SYSTEM_STORE,
  DENO_CERT: AUTHORITY_ALONE,
};

const hasStandIns = ({ nodes }: Scenario) => nodes.some(({ isStandIn }) => isStandIn);

/** For those that a node does not set itself. */
export const trustVariables = (scenario: Scenario) => (hasStandIns(scenario) ? VARIABLES : {});

export function trustStandIns(scenario: Scenario, storage: Storage, { files, spec }: GuestNode): void {
  if (!hasStandIns(scenario)) return;
  const keys = readFileSync(packagePath('dist', basename(STAND_IN_KEYS_PATH)), 'utf8');
  const authority = Buffer.from(`\n${(JSON.parse(keys) as StandInKeys).authority}`);
  const own = Object.keys(VARIABLES).flatMap((name) => (spec.env[name] ? resolve(spec.cwd, spec.env[name]) : []));
  for (const path of [SYSTEM_STORE, AUTHORITY_ALONE, ...OTHER_STORES, ...own].map(toBytePath)) {
    const file = followToInode(storage, files, path);
    if (!file && OTHER_STORES.includes(path)) continue;
    // The host's own store stays out, so that it cannot change a digest.
    const isKept =
      file?.type === 'file' && (spec.image !== undefined || own.includes(path)) && openBacking(storage, file);
    provideText(files, storage, path, Buffer.concat([...(isKept ? [readWhole(storage, file)] : []), authority]));
  }
}
