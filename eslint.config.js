import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import importSort from 'eslint-plugin-simple-import-sort';
import globals from 'globals';
import typescript from 'typescript-eslint';

// Lowest first. A folder may import only from the rows above its own.
const layers = [
  ['base'],
  ['timeline', 'wire'],
  ['spec', 'clock', 'guest'],
  ['net', 'disk'],
  ['kernel'],
  ['faults', 'checks', 'host'],
  ['scenario'],
  ['run'],
  ['observer', 'watch', 'live', 'folder'],
  ['debugger', 'report'],
  ['record'],
  ['hunt'],
  ['queue', 'replay', 'explain'],
  ['cli', 'library'],
];
const pure = ['timeline', 'net', 'disk', 'clock', 'kernel', 'faults'];

const oneWayImports = layers.flatMap((row, level) =>
  row.map((folder) => {
    const later = layers.slice(level).flat();
    const patterns = [{ regex: `^(\\.\\./)+(${later.filter((other) => other !== folder).join('|') || '$'})/` }];
    if (pure.includes(folder)) patterns.push({ regex: '^node:(?!path$)', message: 'The models do no I/O.' });
    return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default defineConfig(
  { ignores: ['build', 'dist', '**/.weft'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{src,scripts,bench,test}/**/*.ts'],
    plugins: { imports: importSort },
    rules: {
      curly: ['error', 'multi-line'],
      'imports/imports': ['error', { groups: [['^node:', '^', '^\\.']] }],
    },
  },
  // Tests are not type-checked, so nothing else would catch a name that is gone.
  {
    files: ['test/**/*.ts'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: { NodeJS: 'readonly' } },
    rules: {
      'no-undef': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':matches(ExpressionStatement, ArrowFunctionExpression) > CallExpression[callee.object.name=fc][callee.property.name=assert]',
          message: 'Await it, or the test ends before the property has been tried.',
        },
      ],
    },
  },
  {
    files: ['{src,scripts,bench}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  oneWayImports,
  {
    files: ['src/world.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns: [{ regex: '.', allowTypeImports: true }] }],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/base/import-module.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ImportExpression',
          message: 'The bundler would turn every constant behind it into a slow variable.',
        },
        {
          selector: 'VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]',
          message: 'Declare one thing at a time.',
        },
      ],
    },
  },
  {
    files: pure.map((folder) => `src/${folder}/**`),
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: 'Time comes from the timeline.' },
        { object: 'performance', property: 'now', message: 'Time comes from the timeline.' },
        { object: 'Math', property: 'random', message: 'Randomness comes from a keyed fate.' },
      ],
    },
  },
);
