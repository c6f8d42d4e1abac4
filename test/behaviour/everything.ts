import { packagePath } from '../../src/base/package-path.ts';
import { olderNodes } from '../support/needs.ts';

export const EVERYTHING = packagePath('test/behaviour/guests/everything.cjs');

export const NODES = [process.execPath, ...olderNodes()];
