export type { Model, Operation } from '../../../types/checks.d.ts';
