// Only the `user.` namespace, which is all that an ordinary user can set. The host's attributes never show.
import { E2BIG, EEXIST, EINVAL, ENODATA, ENOSPC, EOPNOTSUPP, EPERM, ERANGE } from '../../base/errno.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { byFd, byPath, changeInode } from './attributes.ts';
import { AT_FDCWD, AT_SYMLINK_NOFOLLOW, NAME_MAX, R_OK, W_OK } from './constants.ts';
import { requireAccess } from './permission.ts';
import type { Found } from './resolve.ts';

const XATTR_CREATE = 1;
const XATTR_REPLACE = 2;
const LARGEST_VALUE_BYTES = 65536;
/** ext4 keeps all of an inode's attributes in one block. */
const ROOM_BYTES = 4096;

function loadName(call: Call): string {
  const name = call.loadString(call.long(1));
  return name === '' || name.length > NAME_MAX ? fail(ERANGE) : name;
}

function reply(call: Call, text: string, address: number, roomBytes: number): number {
  if (roomBytes === 0) return text.length;
  if (roomBytes < text.length) return -ERANGE;
  call.store(address, Buffer.from(text, 'latin1'));
  return text.length;
}

function writableAttributes(call: Call, { inode }: Found, name: string): Map<string, string> {
  if (!name.startsWith('user.')) fail(/^(trusted|security)\./.test(name) ? EPERM : EOPNOTSUPP);
  if (inode?.type !== 'file' && inode?.type !== 'directory') fail(EPERM);
  requireAccess(call, inode, W_OK);
  return (inode.attributes ??= new Map<string, string>());
}

function get(call: Call, { inode }: Found): number {
  const value = inode?.attributes?.get(loadName(call));
  if (!inode || value === undefined) return -ENODATA;
  requireAccess(call, inode, R_OK);
  return reply(call, value, call.long(2), call.long(3));
}

function list(call: Call, { inode }: Found): number {
  const names = [...(inode?.attributes?.keys() ?? [])];
  return reply(call, names.map((name) => `${name}\0`).join(''), call.long(1), call.long(2));
}

function set(call: Call, found: Found): number {
  const name = loadName(call);
  const sizeBytes = call.long(3);
  const flags = call.int(4);
  if (flags & ~(XATTR_CREATE | XATTR_REPLACE)) return -EINVAL;
  if (sizeBytes < 0 || sizeBytes > LARGEST_VALUE_BYTES) return -E2BIG;
  const attributes = writableAttributes(call, found, name);
  if (flags & (attributes.has(name) ? XATTR_CREATE : XATTR_REPLACE)) return attributes.has(name) ? -EEXIST : -ENODATA;
  const value = sizeBytes === 0 ? '' : call.load(call.long(2), sizeBytes).toString('latin1');
  if ([...new Map(attributes).set(name, value)].flat().join('').length > ROOM_BYTES) return -ENOSPC;
  return changeInode(call, found, () => attributes.set(name, value));
}

function remove(call: Call, found: Found): number {
  const name = loadName(call);
  const attributes = writableAttributes(call, found, name);
  return attributes.has(name) ? changeInode(call, found, () => attributes.delete(name)) : -ENODATA;
}

const target = (call: Call) => byPath(call, AT_FDCWD, call.long(0));
const link = (call: Call) => byPath(call, AT_FDCWD, call.long(0), AT_SYMLINK_NOFOLLOW);

export const extendedAttributeCalls: Handlers = {
  getxattr: (call) => get(call, target(call)),
  lgetxattr: (call) => get(call, link(call)),
  fgetxattr: (call) => get(call, byFd(call)),
  listxattr: (call) => list(call, target(call)),
  llistxattr: (call) => list(call, link(call)),
  flistxattr: (call) => list(call, byFd(call)),
  setxattr: (call) => set(call, target(call)),
  lsetxattr: (call) => set(call, link(call)),
  fsetxattr: (call) => set(call, byFd(call)),
  removexattr: (call) => remove(call, target(call)),
  lremovexattr: (call) => remove(call, link(call)),
  fremovexattr: (call) => remove(call, byFd(call)),
};
