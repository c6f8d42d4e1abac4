import { build, type Metafile, type Plugin } from 'esbuild';
import { bundleOptions } from './bundle-options.ts';

/** yargs only asserts things about its own state, and Node's module costs more to load than yargs does. */
const yargsWithoutAssert: Plugin = {
  name: 'yargs-without-assert',
  setup(bundler) {
    bundler.onResolve({ filter: /^assert$/ }, ({ path, importer }) =>
      importer.includes('/node_modules/yargs/') ? { path, namespace: 'unchecked' } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'unchecked' }, () => ({
      contents: 'export function strictEqual() {} export function notStrictEqual() {}',
    }));
  },
};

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
    },
    // yargs would open stdout as a stream, which is slow, for a width that it is given anyway.
    define: { ...bundleOptions.define, 'process.stdout.columns': 'undefined' },
    external: ['@node-rs/xxhash'],
    plugins: [yargsWithoutAssert],
  });
  // Most runs need neither, and so do not even read them.
  const apart = await build({
    ...shared,
    entryPoints: { yaml: 'yaml', ws: 'ws' },
    external: ['bufferutil', 'utf-8-validate'],
    minify: true,
  });
  return [own.metafile, apart.metafile];
}
