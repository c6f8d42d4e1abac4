// Derives the published schema and the compiled validator from the format, and bundles the YAML parser by itself.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';
import { scenarioFormat } from '../src/scenario/format/scenario.ts';
import { bundleOptions } from './bundle-options.ts';

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
}

const VALIDATOR = 'dist/scenario-validator.cjs';

export function buildScenarioReaders(): void {
  mkdirSync('schema', { recursive: true });
  const published = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'Weft scenario', ...scenarioFormat };
  writeFileSync('schema/scenario.schema.json', `${JSON.stringify(published, allowNull, 2)}\n`);

  const inputs = createHash('sha256').update(JSON.stringify(scenarioFormat)).update(readFileSync('package-lock.json'));
  const stamp = `// ${inputs.digest('hex')}`;
  if (existsSync(VALIDATOR) && readFileSync(VALIDATOR, 'utf8').startsWith(stamp)) return;

  const ajv = new Ajv({
    code: { source: true },
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    strictTypes: false,
  });
  const contents = standaloneCode(ajv, ajv.compile(scenarioFormat));
  const small = { ...bundleOptions, minify: true };
  buildSync({ ...small, entryPoints: { yaml: 'yaml' }, outdir: 'dist' });
  buildSync({ ...small, stdin: { contents, resolveDir: '.' }, outfile: VALIDATOR, banner: { js: stamp } });
}

/** The loader drops nulls before it validates. Editors do not, so the published schema has to allow them. */
function allowNull(_key: string, value: Schema | undefined): Schema | undefined {
  if (!value?.properties) return value;
  const properties = Object.entries(value.properties).map(([name, schema]): [string, Schema] => {
    if (value.required?.includes(name)) return [name, schema];
    return [name, { ...schema, type: [schema.type ?? [], 'null'].flat(), enum: schema.enum && [...schema.enum, null] }];
  });
  return { ...value, properties: Object.fromEntries(properties) };
}
