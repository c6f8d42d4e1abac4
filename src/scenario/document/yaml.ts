import type * as Yaml from 'yaml';
import { packagePath, requireFromPackage } from '../../base/package-path.ts';
import { type Document, Literal, type SyntaxFailure } from './document.ts';

const ADVICE: Partial<Record<Yaml.ErrorCode, string>> = {
  DUPLICATE_KEY: 'this key is given twice; keep one',
  MULTIPLE_DOCS: 'a second YAML document starts here; keep one scenario in each file',
  TAB_AS_INDENT: 'YAML does not allow tabs as indentation; use spaces',
};

export function parseYaml(text: string, fail: SyntaxFailure): Document {
  const yaml = requireFromPackage(packagePath('dist/yaml.cjs')) as typeof Yaml;
  // YAML allows a carriage return alone to end a line, and the library does not.
  const withLineFeeds = text.replace(/\r(?!\n)/g, '\n');
  const document = yaml.parseDocument(withLineFeeds, { merge: true, prettyErrors: false, uniqueKeys: sameKey });
  for (const { code, message, pos } of [...document.errors, ...document.warnings]) {
    fail(pos[0], ADVICE[code] ?? `${message}; check the indentation and the quotes here`);
  }

  function sameKey(a: Yaml.ParsedNode, b: Yaml.ParsedNode): boolean {
    return yaml.isScalar(a) && yaml.isScalar(b) && String(a.value) === String(b.value);
  }

  yaml.visit(document, {
    Scalar(role, scalar) {
      const { value, source } = scalar;
      if (role === 'key' || (typeof value !== 'number' && typeof value !== 'boolean')) return;
      scalar.value = new Literal(value, source ?? String(value));
    },
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      fail(alias.range?.[0] ?? 0, `no anchor &${alias.source} comes before this; add it, or put the text in quotes`);
    },
    Collection(role, collection) {
      if (role === 'key') fail(collection.range?.[0] ?? 0, 'a key must be text; put it in quotes');
    },
  });

  const offsetOf: Document['offsetOf'] = (path, part) => {
    let node: unknown = document.contents;
    let key: unknown;
    for (const step of path) {
      const parent = yaml.isAlias(node) ? node.resolve(document) : node;
      const pair = yaml.isMap(parent) ? parent.items.find((item) => String(item.key) === step) : undefined;
      const child = yaml.isSeq(parent) ? parent.items[Number(step)] : (pair?.value ?? pair?.key);
      key = pair?.key;
      if (!child) break;
      node = child;
    }
    const found = part === 'key' ? (key ?? node) : node;
    return (yaml.isNode(found) ? found.range?.[0] : 0) ?? 0;
  };

  try {
    return { value: document.toJS({ maxAliasCount: 1000 }), offsetOf };
  } catch (error) {
    return fail(0, `${(error as Error).message}; check the aliases and the "<<" keys`);
  }
}
