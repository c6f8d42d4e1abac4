import { buildSync } from 'esbuild';
import { buildNative } from './build-native.ts';
import { buildScenarioReaders } from './build-scenario-readers.ts';
import { bundleOptions } from './bundle-options.ts';

buildNative();

buildSync({
  ...bundleOptions,
  entryPoints: { weft: 'src/cli/main.ts' },
  outdir: 'dist',
  external: ['@node-rs/xxhash'],
});

buildScenarioReaders();
