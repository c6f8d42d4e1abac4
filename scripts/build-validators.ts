// Compiles the formats of all that Weft reads, into the bundles that `src/base/validators.ts` loads.
import { Ajv, type Options } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';
import { FOLDER_FORMATS } from '../src/folder/format.ts';
import { QUEUE_FORMATS } from '../src/queue/format.ts';
import { SCENARIO } from '../src/scenario/keys/scenario.ts';
import { bundleOptions } from './bundle-options.ts';

function compile(bundle: string, formats: Record<string, object>, options: Options): void {
  const ajv = new Ajv({
    code: { source: true },
    allowUnionTypes: true,
    strictTypes: false,
    schemas: formats,
    ...options,
  });
  const contents = standaloneCode(ajv, Object.fromEntries(Object.keys(formats).map((name) => [name, name])));
  const outfile = `dist/validators/${bundle}.cjs`;
  buildSync({ ...bundleOptions, minify: true, stdin: { contents, resolveDir: '.' }, outfile });
}

export function buildValidators(): void {
  compile('scenario', { scenario: SCENARIO.schema }, { allErrors: true, verbose: true });
  compile('run-folder', FOLDER_FORMATS, { useDefaults: true });
  compile('queue', QUEUE_FORMATS, { removeAdditional: true });
}
