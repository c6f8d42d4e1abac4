import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { buildNative } from './build-native.ts';
import { buildReportPage } from './build-report-page.ts';
import { buildScenarioReaders } from './build-scenario-readers.ts';
import { bundleOptions } from './bundle-options.ts';

buildNative();

buildSync({
  ...bundleOptions,
  entryPoints: { weft: 'src/cli/main.ts', library: 'src/library/index.ts' },
  outdir: 'dist',
  external: ['@node-rs/xxhash'],
});

buildScenarioReaders();
buildReportPage();

// Runs record this, since another build of Weft may order events differently.
const built = ['weft.cjs', 'weft-shim', 'weft-door.so'].map((name) => readFileSync(`dist/${name}`));
writeFileSync('dist/build-id', createHash('sha256').update(Buffer.concat(built)).digest('hex').slice(0, 16));
