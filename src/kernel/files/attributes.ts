// Calls that change an inode's mode, owner or times. A power cut never undoes them.
import { EFAULT, EINVAL, ENOENT, EPERM } from '../../base/errno.ts';
import { timeOf } from '../../disk/file-system.ts';
import { type Inode, markChanged } from '../../disk/inode.ts';
import { MICROSECOND, SECOND } from '../../timeline/time.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW } from './constants.ts';
import { takeDiskTime } from './latency.ts';
import { usableAt } from './open-file.ts';
import { mayChange, ownerOf } from './permission.ts';
import { type Found, orFail, resolveAt } from './resolve.ts';
import { announce, IN_ATTRIB } from './watch.ts';

const UTIME_NOW = (1n << 30n) - 1n;
const UTIME_OMIT = (1n << 30n) - 2n;

export function byPath(call: Call, dirFd: number, pathAddress: number, flags = 0): Found {
  if (flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)) fail(EINVAL);
  const found = orFail(resolveAt(call, dirFd, call.loadString(pathAddress), flags));
  return (found.inode ?? found.description) ? found : fail(ENOENT);
}

export function byFd(call: Call): Found {
  usableAt(call, call.int(0));
  return orFail(resolveAt(call, call.int(0), '', AT_EMPTY_PATH));
}

/** Pipes and sockets accept a change and forget it. */
export function changeInode(call: Call, found: Found, change: (inode: Inode) => void): number {
  const { inode } = found;
  if (!inode) return 0;
  if (!mayChange(call, inode)) return -EPERM;
  change(inode);
  markChanged(inode, timeOf(call.process.node.files));
  announce(found, inode, IN_ATTRIB);
  takeDiskTime(call, inode, 'attribute');
  return 0;
}

function chmod(call: Call, found: Found, mode: number): number {
  return changeInode(call, found, (inode) => (inode.mode = mode & 0o7777));
}

function chown(call: Call, found: Found, uid: number, gid: number): number {
  const { effective, groups, isCapable } = call.process.settings.ids;
  if (!isCapable && !([-1, effective.uid].includes(uid) && [-1, effective.gid, ...groups].includes(gid))) return -EPERM;
  return changeInode(call, found, (inode) => {
    const before = ownerOf(call, inode);
    if (call.process.node.spec.user) {
      inode.owner = { uid: uid === -1 ? before.uid : uid, gid: gid === -1 ? before.gid : gid };
    }
    // The file loses its setuid bit, and its setgid bit too if its group may run it.
    if (inode.type === 'file') inode.mode &= inode.mode & 0o010 ? 0o1777 : 0o3777;
  });
}

/** The access and modification times. `undefined` leaves one as it is. */
type Times = (bigint | undefined)[];

/** Reads two times, each a count of seconds and then, unless `unitNs` is absent, of that unit. */
function loadTimes(call: Call, address: number, unitNs?: bigint): Times {
  const nowNs = timeOf(call.process.node.files);
  if (address === 0) return [nowNs, nowNs];
  const strideBytes = unitNs ? 16 : 8;
  const bytes = call.load(address, 2 * strideBytes);
  return [0, strideBytes].map((at) => {
    const fractionNs = unitNs ? bytes.readBigInt64LE(at + 8) * unitNs : 0n;
    if (unitNs === 1n && fractionNs === UTIME_OMIT) return undefined;
    if (unitNs === 1n && fractionNs === UTIME_NOW) return nowNs;
    return fractionNs < 0n || fractionNs >= SECOND ? fail(EINVAL) : bytes.readBigInt64LE(at) * SECOND + fractionNs;
  });
}

function setTimes(call: Call, dirFd: number, pathAddress: number, [accessedNs, modifiedNs]: Times, flags = 0): number {
  if (accessedNs === undefined && modifiedNs === undefined) return 0;
  if (pathAddress === 0 && dirFd === AT_FDCWD) return -EFAULT;
  return changeInode(call, pathAddress === 0 ? byFd(call) : byPath(call, dirFd, pathAddress, flags), (inode) => {
    inode.accessedNs = accessedNs ?? inode.accessedNs;
    inode.modifiedNs = modifiedNs ?? inode.modifiedNs;
  });
}

export const attributeCalls: Handlers = {
  chmod: (call) => chmod(call, byPath(call, AT_FDCWD, call.long(0)), call.int(1)),
  fchmod: (call) => chmod(call, byFd(call), call.int(1)),
  fchmodat: (call) => chmod(call, byPath(call, call.int(0), call.long(1)), call.int(2)),
  chown: (call) => chown(call, byPath(call, AT_FDCWD, call.long(0)), call.int(1), call.int(2)),
  lchown: (call) => chown(call, byPath(call, AT_FDCWD, call.long(0), AT_SYMLINK_NOFOLLOW), call.int(1), call.int(2)),
  fchown: (call) => chown(call, byFd(call), call.int(1), call.int(2)),
  fchownat: (call) => chown(call, byPath(call, call.int(0), call.long(1), call.int(4)), call.int(2), call.int(3)),
  utime: (call) => setTimes(call, AT_FDCWD, call.long(0), loadTimes(call, call.long(1))),
  utimes: (call) => setTimes(call, AT_FDCWD, call.long(0), loadTimes(call, call.long(1), MICROSECOND)),
  futimesat: (call) => setTimes(call, call.int(0), call.long(1), loadTimes(call, call.long(2), MICROSECOND)),
  utimensat: (call) => setTimes(call, call.int(0), call.long(1), loadTimes(call, call.long(2), 1n), call.int(3)),
};
