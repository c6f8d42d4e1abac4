// Sorts a guest's calls into the families that anchors name.
import { isInside } from '../base/paths.ts';
import { fromBytePath } from '../disk/path-text.ts';
import { type Call, CallFailure } from '../kernel/call.ts';
import { AT_FDCWD, AT_REMOVEDIR } from '../kernel/files/constants.ts';
import { pathOfDescription } from '../kernel/files/open-file.ts';
import { absolutePath } from '../kernel/files/resolve.ts';
import { AF_INET, AF_INET6 } from '../kernel/sockets/constants.ts';
import { socketOf, socketPorts } from '../kernel/sockets/index.ts';
import type { Anchor, CallFamily } from '../spec/scenario.ts';
import { type SyscallName, SYSCALLS } from '../wire/syscalls.ts';

export interface CallFacts {
  family: CallFamily;
  paths?: string[];
  ports?: number[];
  socket?: object;
}

type Classify = (call: Call) => CallFacts | undefined;

/** Pipes, eventfds and the standard streams belong to no family: how often they are used shifts with every edit. */
function onDescriptor(fileFamily?: CallFamily, socketFamily?: CallFamily): Classify {
  return (call) => {
    const description = call.process.slots[call.int(0)]?.description;
    const [socket, path] = description ? [socketOf(description), pathOfDescription(description)] : [];
    if (socket) return socketFamily && { family: socketFamily, ports: socketPorts(description!), socket };
    return fileFamily && path !== undefined ? { family: fileFamily, paths: [fromBytePath(path)] } : undefined;
  };
}

function onPaths(family: CallFamily, withDirFd: boolean, ...pathArgs: number[]): Classify {
  return (call) => {
    const paths = pathArgs.map(
      (arg) => [withDirFd ? call.int(arg - 1) : AT_FDCWD, call.loadString(call.long(arg))] as const,
    );
    if (paths[0]![1] === '') return onDescriptor(family)(call);
    return { family, paths: paths.map(([dirFd, path]) => fromBytePath(absolutePath(call, dirFd, path))) };
  };
}

const connect: Classify = (call) => {
  const facts = onDescriptor(undefined, 'connect')(call);
  const address = call.load(call.long(1), 4);
  const isInternet = [AF_INET, AF_INET6].includes(address.readUInt16LE(0));
  return facts && { ...facts, ports: isInternet ? [address.readUInt16BE(2)] : undefined };
};

const CLASSIFIERS: [SyscallName[], Classify][] = [
  [['open', 'creat'], onPaths('open', false, 0)],
  [['openat'], onPaths('open', true, 1)],
  [['read', 'readv', 'pread64', 'preadv', 'preadv2', 'recvfrom', 'recvmsg', 'recvmmsg'], onDescriptor('read', 'recv')],
  [
    ['write', 'writev', 'pwrite64', 'pwritev', 'pwritev2', 'sendto', 'sendmsg', 'sendmmsg'],
    onDescriptor('write', 'send'),
  ],
  [['sendfile', 'ftruncate', 'fallocate'], onDescriptor('write', 'send')],
  [['fsync', 'fdatasync'], onDescriptor('fsync')],
  [['rename'], onPaths('rename', false, 0, 1)],
  [['renameat', 'renameat2'], onPaths('rename', true, 1, 3)],
  [['unlink'], onPaths('unlink', false, 0)],
  [['unlinkat'], (call) => onPaths(call.int(2) & AT_REMOVEDIR ? 'rmdir' : 'unlink', true, 1)(call)],
  [['stat', 'lstat'], onPaths('stat', false, 0)],
  [['newfstatat', 'statx'], onPaths('stat', true, 1)],
  [['fstat'], onDescriptor('stat')],
  [['mkdir'], onPaths('mkdir', false, 0)],
  [['mkdirat'], onPaths('mkdir', true, 1)],
  [['rmdir'], onPaths('rmdir', false, 0)],
  [['connect'], connect],
  [['accept', 'accept4'], onDescriptor(undefined, 'accept')],
  [['close'], onDescriptor('close', 'close')],
];

const byNumber = new Map(
  CLASSIFIERS.flatMap(([names, classify]) => names.map((name) => [SYSCALLS[name].number, classify])),
);

export function factsOf(call: Call): CallFacts | undefined {
  try {
    return byNumber.get(call.number)?.(call);
  } catch (error) {
    // A call with a bad pointer is about to fail by itself.
    if (error instanceof CallFailure) return undefined;
    throw error;
  }
}

export type CallFilter = Pick<Anchor, 'call' | 'path' | 'port'>;

/** A path matches itself and everything under it. */
export function matches({ call, path, port }: CallFilter, { family, paths, ports }: CallFacts): boolean {
  if (call !== family || (port !== undefined && !ports?.includes(port))) return false;
  return path === undefined || (paths ?? []).some((used) => isInside(used, path));
}
