import { build, type Metafile } from 'esbuild';
import { bundleOptions } from './bundle-options.ts';
import { patchYargs } from './patch-yargs.ts';

/** Returns what went into each group of bundles. */
export async function buildBundles(): Promise<Metafile[]> {
  const shared = { ...bundleOptions, metafile: true, outdir: 'dist' } as const;
  const own = await build({
    ...shared,
    entryPoints: {
      weft: 'src/cli/main.ts',
      launch: 'src/cli/launch.ts',
      'import-module': 'src/base/import-module.ts',
      library: 'src/library/index.ts',
      record: 'src/guest/record.ts',
      'weft-random': 'src/guest/seeded-random.ts',
      'weft-notes': 'src/guest/notes.ts',
    },
    // yargs is an ES module, and looks for its translations beside itself.
    define: { ...bundleOptions.define, 'import.meta.url': '"file:///"' },
    sourcemap: 'external',
    sourcesContent: false,
    external: ['@node-rs/xxhash'],
    plugins: [patchYargs],
  });
  // Most runs need none of these, and so do not even read them.
  const apart = await build({
    ...shared,
    entryPoints: {
      yaml: 'yaml',
      ws: 'ws',
      tar: 'tar',
      dockerfile: 'dockerfile-ast',
      'weft-stand-in': 'src/guest/stand-in.ts',
    },
    external: ['bufferutil', 'utf-8-validate'],
    minify: true,
  });
  return [own.metafile, apart.metafile];
}
