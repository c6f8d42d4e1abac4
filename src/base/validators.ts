// ajv is slow to load and to compile, so the build does both. Only it evaluates a `format.ts`; the rest import types.
import type { Static, TSchema } from '@sinclair/typebox';
import type { ValidateFunction } from 'ajv';
import { packagePath, requireFromPackage } from './package-path.ts';

export type Validators<Formats extends Record<string, TSchema>> = {
  [Name in keyof Formats]: ValidateFunction<Static<Formats[Name]>>;
};

export function loadValidators<Formats extends Record<string, TSchema>>(bundle: string): Validators<Formats> {
  return requireFromPackage(packagePath(`dist/validators/${bundle}.cjs`)) as Validators<Formats>;
}
