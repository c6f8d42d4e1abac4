import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { buildBundles } from './build-bundles.ts';
import { buildNative } from './build-native.ts';
import { buildReportPage } from './build-report-page.ts';
import { buildSchema } from './build-schema.ts';
import { buildStandInKeys } from './build-stand-in-keys.ts';
import { buildValidators } from './build-validators.ts';
import { writeThirdPartyNotices } from './third-party-notices.ts';

/** Runs record the build's id, since another build of Weft may order events differently. */
function stampBuild(): void {
  const built = ['weft.cjs', 'weft-shim', 'weft-door.so', 'weft-random.cjs', 'weft-stand-in.cjs'].map((name) =>
    readFileSync(`dist/${name}`),
  );
  const buildId = createHash('sha256').update(Buffer.concat(built)).digest('hex').slice(0, 16);
  if (existsSync('dist/build-id') && readFileSync('dist/build-id', 'utf8') === buildId) return;
  // V8 would take an old cache for a bundle of the same length.
  rmSync('dist/weft.cjs.cache', { force: true });
  writeFileSync('dist/build-id', buildId);
  spawnSync(process.execPath, ['build/scripts/warm-code-cache.cjs'], { stdio: 'ignore', timeout: 60_000 });
}

async function build(): Promise<void> {
  buildNative();
  buildSchema();
  buildValidators();
  buildReportPage();
  buildStandInKeys();
  writeThirdPartyNotices(await buildBundles());
  stampBuild();
}

void build();
