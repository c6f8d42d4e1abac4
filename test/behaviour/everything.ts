import { packagePath } from '../../src/base/package-path.ts';

export const EVERYTHING = packagePath('test/behaviour/guests/everything.cjs');

/** WEFT_TEST_NODES adds other builds of Node, as a colon-separated list of paths. */
export const NODES = [process.execPath, ...(process.env.WEFT_TEST_NODES?.split(':') ?? [])];
