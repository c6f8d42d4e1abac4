import { buildSync } from 'esbuild';
import { bundleOptions } from './bundle-options.ts';

buildSync({
  ...bundleOptions,
  entryPoints: { weft: 'src/cli/main.ts' },
  outdir: 'dist',
  external: ['@node-rs/xxhash'],
});
