// Preloaded into Node in the copy of a run that `weft explain` makes. Before each call on a file or a socket, it says
// which code asked for it.
import { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CHANNEL_PATH, type Note, NOTE_MARK } from '../wire/notes.ts';
import { followSteps, framesIn, framesOf, hasUsersFrame, linkHere } from './async-stacks.ts';

type Method = (this: never, ...args: unknown[]) => unknown;

/** This many steps with no call on a file or a socket may be a loop. */
const BUSY_STEPS = 2000;
const FILE_CALL =
  /^(f|l)?(open|read|write|append|rename|unlink|stat|mkdir|rm|close|sync|datasync|truncate|copy|cp|link|symlink|access|chmod|create)/;

const { writeSync } = fs;
const channel = fs.openSync(CHANNEL_PATH, 'a');
let steps = 0;

function note(op: string, about: Partial<Note>, frames = framesOf(linkHere())): void {
  steps = 0;
  writeSync(channel, `${NOTE_MARK}${JSON.stringify({ pid: process.pid, op, ...about, frames })}`);
}

function before(owner: object, name: string, tell: (self: never, args: unknown[]) => void): void {
  const methods = owner as Record<string, Method>;
  if (typeof methods[name] !== 'function') return;
  methods[name] = new Proxy(methods[name], {
    apply: (original, self: never, args: unknown[]) => (tell(self, args), original.apply(self, args)),
  });
}

function noteFileCalls(owner: object, fdOf: (self: never, args: unknown[]) => unknown): void {
  for (const name of Object.getOwnPropertyNames(owner).filter((each) => FILE_CALL.test(each))) {
    before(owner, name, (self, args) => {
      const fd = fdOf(self, args);
      if (typeof fd === 'number') return fd > 2 && note(name, { fd });
      const named = args.slice(0, /rename|copy|cp|link/.test(name) ? 2 : 1);
      const paths = named.flatMap((arg) =>
        arg instanceof URL ? fileURLToPath(arg) : typeof arg === 'string' ? resolve(arg) : [],
      );
      if (!paths[0]?.includes('/node_modules/')) note(name, { paths });
    });
  }
}

function noteFileHandles(): void {
  const { open } = fs.promises;
  let isNoted = false;
  fs.promises.open = async (...args) => {
    const handle = await open(...args);
    if (!isNoted) noteFileCalls(Object.getPrototypeOf(handle) as object, ({ fd }: fs.promises.FileHandle) => fd);
    isNoted = true;
    return handle;
  };
}

function noteSockets(): void {
  /** Until a connection is first used for the user, whoever asked for it stands behind what it sends. */
  const askers = new WeakMap<Socket, string[]>();
  const fdOf = (socket: Socket) => (socket as { _handle?: { fd?: number } })._handle?.fd;
  before(Socket.prototype, 'connect', (socket: Socket, args) => {
    const [first] = args.flat();
    const frames = framesOf(linkHere());
    askers.set(socket, frames);
    note('connect', { port: Number((first as { port?: unknown } | undefined)?.port ?? first) }, frames);
    socket.prependOnceListener('connect', () => note('connect', { fd: fdOf(socket) }, frames));
  });
  before(Socket.prototype, '_writeGeneric', (socket: Socket) => {
    const frames = framesOf(linkHere());
    if (hasUsersFrame(frames) && socket.connecting) askers.set(socket, frames);
    if (socket.connecting || (fdOf(socket) ?? 0) <= 2) return;
    const asker = hasUsersFrame(frames) || socket.bytesRead > 0 ? [] : (askers.get(socket) ?? []);
    note('send', { fd: fdOf(socket) }, [...frames, ...asker]);
  });
}

noteFileHandles();
for (const owner of [fs, fs.promises]) noteFileCalls(owner, (_, [first]) => first);
syncBuiltinESMExports();
noteSockets();
before(ChildProcess.prototype, 'spawn', () => note('spawn', {}));
process.on('uncaughtExceptionMonitor', (error) => note('crash', {}, framesIn((error as Error | undefined)?.stack)));
followSteps(() => void (++steps === BUSY_STEPS && note('busy', {})));
