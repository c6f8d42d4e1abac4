import type { BuildOptions } from 'esbuild';

/** CommonJS, because Node starts it sooner than an ES module. */
export const bundleOptions: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  // The package runs on the Node of the service under test, whichever that is.
  target: 'node20',
  mainFields: ['module', 'main'],
  define: { 'import.meta.filename': '__filename' },
  outExtension: { '.js': '.cjs' },
  logLevel: 'warning',
};
