// Sorts a guest's calls into the families that anchors name.
import { isInside } from '../base/paths.ts';
import { fromBytePath } from '../disk/path-text.ts';
import { type Call, CallFailure } from '../kernel/call.ts';
import { bufferArgument, vectorArgument } from '../kernel/descriptors/buffers.ts';
import { AT_FDCWD, AT_REMOVEDIR, O_CREAT, O_TRUNC } from '../kernel/files/constants.ts';
import { pathOfDescription } from '../kernel/files/open-file.ts';
import { absolutePath } from '../kernel/files/resolve.ts';
import { AF_INET, AF_INET6 } from '../kernel/sockets/constants.ts';
import { loadHeader } from '../kernel/sockets/messages.ts';
import type { Anchor, CallFamily } from '../spec/scenario.ts';
import { SHIM_CALLS } from '../wire/frames.ts';
import { type SyscallName, SYSCALLS } from '../wire/syscalls.ts';
import { fitsShape, mask } from './sites/mask.ts';
import { type Sent, socketFacts } from './sites/sockets.ts';

export interface CallFacts extends Pick<Anchor, 'peer' | 'role' | 'request'> {
  family: CallFamily;
  paths?: string[];
  /** An `open` that may create or change its file. */
  opensToWrite?: boolean;
  ports?: number[];
  /** The port that names what is talked to. */
  service?: number;
  socket?: object;
  /** A file call that a thread other than the first makes, as those of Node's pool are. */
  isPooled?: boolean;
}

type Classify = (call: Call) => CallFacts | undefined;

/** Pipes, eventfds and the standard streams belong to no family: how often they are used shifts with every edit. */
function onDescriptor(fileFamily?: CallFamily, socketFamily?: CallFamily, sent?: Sent): Classify {
  return (call) => {
    const description = call.process.slots[call.int(0)]?.description;
    if (description?.kind === 'socket') return socketFamily && socketFacts(call, description, socketFamily, sent);
    const path = description && pathOfDescription(description);
    return fileFamily && path !== undefined ? { family: fileFamily, paths: [fromBytePath(path)] } : undefined;
  };
}

function opening(classify: Classify, flagsArg?: number): Classify {
  return (call) => {
    const facts = classify(call);
    const opensToWrite = flagsArg === undefined || (call.int(flagsArg) & (O_CREAT | O_TRUNC)) !== 0;
    return facts && { ...facts, opensToWrite };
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
  const service = isInternet ? address.readUInt16BE(2) : undefined;
  return facts && { ...facts, service, ports: service === undefined ? undefined : [service] };
};

const CLASSIFIERS: [SyscallName[], Classify][] = [
  [['open'], opening(onPaths('open', false, 0), 1)],
  [['creat'], opening(onPaths('open', false, 0))],
  [['openat'], opening(onPaths('open', true, 1), 2)],
  [['read', 'readv', 'pread64', 'preadv', 'preadv2', 'recvfrom', 'recvmsg', 'recvmmsg'], onDescriptor('read', 'recv')],
  [['write', 'pwrite64', 'sendto'], onDescriptor('write', 'send', bufferArgument)],
  [['writev', 'pwritev', 'pwritev2'], onDescriptor('write', 'send', vectorArgument)],
  [['sendmsg', 'sendmmsg'], onDescriptor('write', 'send', (call) => loadHeader(call, call.long(1)).spans)],
  [['sendfile', 'ftruncate', 'fallocate'], onDescriptor('write', 'send', () => [])],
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
  [['access', 'readlink', 'chmod', 'chown', 'lchown', 'truncate', 'statfs'], onPaths('metadata', false, 0)],
  [['link', 'symlink'], onPaths('metadata', false, 1)],
  [['faccessat', 'faccessat2', 'readlinkat', 'fchmodat', 'fchownat', 'linkat'], onPaths('metadata', true, 1)],
  [['getdents64', 'fchmod', 'fchown', 'copy_file_range'], onDescriptor('metadata')],
  [['utimensat'], (call) => (call.long(1) === 0 ? onDescriptor('metadata') : onPaths('metadata', true, 1))(call)],
  [['connect'], connect],
  [['accept', 'accept4'], onDescriptor(undefined, 'accept')],
  [['close'], onDescriptor('close', 'close')],
];

/** A node's own start is no call of its. */
const start: Classify = ({ process }) =>
  process === process.node.main ? undefined : { family: 'start', paths: [fromBytePath(process.executable)] };

const byNumber = new Map<number, Classify>([
  ...CLASSIFIERS.flatMap(([names, classify]) => names.map((name) => [SYSCALLS[name].number, classify] as const)),
  [SHIM_CALLS.job, () => ({ family: 'job' })],
  [SHIM_CALLS.start, start],
]);

const CODE_AND_SYSTEM =
  /\/node_modules(\/|$)|\.([cm]?[jt]sx?|node|map|pyc?|so[.\d]*)$|\/package\.json$|^\/(proc|sys|dev|lib|usr\/(lib|share))\//;

/** Loading modules is most of what a program does with files, and is of no interest. */
export const isLoading = ({ family, paths }: CallFacts) =>
  paths !== undefined && family !== 'start' && CODE_AND_SYSTEM.test(paths[0]!);

export function factsOf(call: Call): CallFacts | undefined {
  try {
    const facts = byNumber.get(call.number)?.(call);
    if (facts?.paths) facts.isPooled = call.thread.tid !== call.process.pid;
    return facts;
  } catch (error) {
    // A call with a bad pointer is about to fail by itself.
    if (error instanceof CallFailure) return undefined;
    throw error;
  }
}

export type CallFilter = Omit<Anchor, 'node' | 'nth' | 'when'>;

/** A path's shape starts at the node's working directory, whose own name says nothing and may be random. */
export function fileShape(path: string, cwd: string): string {
  return mask(path === cwd ? '.' : isInside(path, cwd) && cwd !== '/' ? path.slice(cwd.length + 1) : path);
}

/** A path matches itself and everything under it. */
export function matches(filter: CallFilter, facts: CallFacts, cwd: string): boolean {
  const { call, path, port, file, peer = facts.peer, role = facts.role, request } = filter;
  const { family, paths = [], ports } = facts;
  if (call !== family || peer !== facts.peer || role !== facts.role) return false;
  if (port !== undefined && !ports?.includes(port)) return false;
  if (request !== undefined && !fitsShape(request, facts.request)) return false;
  if (file !== undefined && !fitsShape(file, paths[0] && fileShape(paths[0], cwd))) return false;
  return path === undefined || paths.some((used) => isInside(used, path));
}
