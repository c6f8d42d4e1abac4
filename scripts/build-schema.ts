// Derives the schema that editors read from the scenario format.
import { mkdirSync, writeFileSync } from 'node:fs';
import { SCENARIO } from '../src/scenario/keys/scenario.ts';

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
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

export function buildSchema(): void {
  mkdirSync('schema', { recursive: true });
  const published = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'Weft scenario', ...SCENARIO.schema };
  writeFileSync('schema/scenario.schema.json', `${JSON.stringify(published, allowNull, 2)}\n`);
}
