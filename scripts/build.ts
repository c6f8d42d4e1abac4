import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { buildNative } from './build-native.ts';
import { buildReportPage } from './build-report-page.ts';
import { buildScenarioReaders } from './build-scenario-readers.ts';
import { bundleOptions } from './bundle-options.ts';
import { writeThirdPartyNotices } from './third-party-notices.ts';

buildNative();

const { metafile } = buildSync({
  ...bundleOptions,
  metafile: true,
  entryPoints: {
    weft: 'src/cli/main.ts',
    launch: 'src/cli/launch.ts',
    'import-module': 'src/base/import-module.ts',
    library: 'src/library/index.ts',
  },
  outdir: 'dist',
  // yargs would open stdout as a stream, which is slow, for a width that it is given anyway.
  define: { ...bundleOptions.define, 'process.stdout.columns': 'undefined' },
  external: ['@node-rs/xxhash'],
});

buildScenarioReaders();
buildReportPage();
writeThirdPartyNotices(metafile);

// Runs record this, since another build of Weft may order events differently.
const built = ['weft.cjs', 'weft-shim', 'weft-door.so'].map((name) => readFileSync(`dist/${name}`));
const buildId = createHash('sha256').update(Buffer.concat(built)).digest('hex').slice(0, 16);
if (!existsSync('dist/build-id') || readFileSync('dist/build-id', 'utf8') !== buildId) {
  // V8 would take an old cache for a bundle of the same length.
  rmSync('dist/weft.cjs.cache', { force: true });
  writeFileSync('dist/build-id', buildId);
  spawnSync(process.execPath, ['build/scripts/warm-code-cache.cjs'], { stdio: 'ignore', timeout: 60_000 });
}
