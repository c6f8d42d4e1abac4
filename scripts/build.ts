import { buildSync } from 'esbuild';
import { buildScenarioReaders } from './build-scenario-readers.ts';
import { bundleOptions } from './bundle-options.ts';

buildSync({
  ...bundleOptions,
  entryPoints: { weft: 'src/cli/main.ts' },
  outdir: 'dist',
  external: ['@node-rs/xxhash'],
});

buildScenarioReaders();
