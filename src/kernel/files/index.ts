import type { Handlers } from '../call.ts';
import { attributeCalls } from './attributes.ts';
import { copyCalls } from './copy.ts';
import { createCalls } from './create.ts';
import { directoryCalls } from './directories.ts';
import { extendedAttributeCalls } from './extended-attributes.ts';
import { inotifyCalls, inotifyOperations } from './inotify.ts';
import { inspectCalls } from './inspect.ts';
import { lockCalls } from './locks.ts';
import { memoryFileCalls } from './memory-file.ts';
import { openCalls } from './open.ts';
import { openFileOperations } from './operations.ts';
import { readWriteCalls } from './read-write.ts';
import { removeCalls } from './remove.ts';
import { renameCalls } from './rename.ts';
import { sizeCalls } from './size.ts';
import { syncCalls } from './sync.ts';

export const fileOperations = { file: openFileOperations, inotify: inotifyOperations };

export const fileCalls: Handlers = {
  ...attributeCalls,
  ...copyCalls,
  ...createCalls,
  ...directoryCalls,
  ...extendedAttributeCalls,
  ...inotifyCalls,
  ...inspectCalls,
  ...lockCalls,
  ...memoryFileCalls,
  ...openCalls,
  ...readWriteCalls,
  ...removeCalls,
  ...renameCalls,
  ...sizeCalls,
  ...syncCalls,
};
