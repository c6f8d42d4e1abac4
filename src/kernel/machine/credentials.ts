// Calls that read or change who a process is. Only an image's root can become someone else.
import { EINVAL, EPERM } from '../../base/errno.ts';
import type { Owner } from '../../disk/storage.ts';
import type { Call, Handler, Handlers } from '../call.ts';
import { int32 } from '../integers.ts';
import { type Ids, ROOT_CAPABILITIES, threeOf, withThree } from './ids.ts';
import { targetProcess } from './target.ts';

const UNCHANGED = -1;
const MOST_GROUPS = 65_536;
const CAPABILITY_SET_SIZE_BYTES = 12;
const NEWEST_CAPABILITY_VERSION = 0x20080522;
const CAPABILITY_SETS_BY_VERSION = new Map([
  [0x19980330, 1],
  [0x20071026, 2],
  [NEWEST_CAPABILITY_VERSION, 2],
]);

const idsIn = ({ process }: Call) => process.settings.ids;

function setIds(kind: keyof Owner, wantedBy: (call: Call, ids: Ids) => number[] | undefined): Handler {
  return (call) => {
    const ids = idsIn(call);
    const before = threeOf(ids, kind);
    const wanted = wantedBy(call, ids)?.map((id, at) => (id === UNCHANGED ? before[at]! : id));
    if (!wanted) return -EINVAL;
    if (!ids.isCapable && !wanted.every((id) => before.includes(id))) return -EPERM;
    call.process.settings.ids = withThree(ids, kind, wanted);
    return 0;
  };
}

const setOne = (kind: keyof Owner) =>
  setIds(kind, (call, { isCapable }) => {
    const id = call.int(0);
    return id === UNCHANGED ? undefined : isCapable ? [id, id, id] : [UNCHANGED, id, UNCHANGED];
  });

const setTwo = (kind: keyof Owner) =>
  setIds(kind, (call, { real, effective }) => {
    const next = call.int(1) === UNCHANGED ? effective[kind] : call.int(1);
    const movesSaved = call.int(0) !== UNCHANGED || (call.int(1) !== UNCHANGED && next !== real[kind]);
    return [call.int(0), next, movesSaved ? next : UNCHANGED];
  });

const setThree = (kind: keyof Owner) => setIds(kind, (call) => [0, 1, 2].map((at) => call.int(at)));

function getThree(kind: keyof Owner): Handler {
  return (call) => {
    threeOf(idsIn(call), kind).forEach((id, at) => call.reserve(call.long(at), 4).writeUInt32LE(id));
    return 0;
  };
}

function getgroups(call: Call): number {
  const { groups } = idsIn(call);
  if (call.int(0) !== 0 && call.int(0) < groups.length) return -EINVAL;
  if (call.int(0) > 0 && groups.length > 0) call.store(call.long(1), Buffer.concat(groups.map(int32)));
  return groups.length;
}

function setgroups(call: Call): number {
  const count = call.int(0);
  if (!idsIn(call).isCapable) return -EPERM;
  if (count < 0 || count > MOST_GROUPS) return -EINVAL;
  const groups = Array.from({ length: count }, (_, at) => call.load(call.long(1) + 4 * at, 4).readInt32LE());
  call.process.settings.ids = { ...idsIn(call), groups };
  return 0;
}

function capget(call: Call): number {
  const header = call.load(call.long(0), 8);
  const sets = CAPABILITY_SETS_BY_VERSION.get(header.readUInt32LE(0));
  const pid = header.readInt32LE(4);
  if (sets === undefined) call.reserve(call.long(0), 4).writeUInt32LE(NEWEST_CAPABILITY_VERSION);
  if (call.long(1) === 0) return 0;
  if (sets === undefined || pid < 0) return -EINVAL;
  const { isCapable, mayBeCapable } = targetProcess(call, pid).settings.ids;
  const bytes = call.reserve(call.long(1), sets * CAPABILITY_SET_SIZE_BYTES);
  [isCapable, mayBeCapable].forEach((has, at) => bytes.writeUInt32LE(has ? ROOT_CAPABILITIES : 0, 4 * at));
  return 0;
}

function capset(call: Call): number {
  const sets = call.load(call.long(1), CAPABILITY_SET_SIZE_BYTES);
  const isCapable = sets.readUInt32LE(0) !== 0;
  const mayBeCapable = sets.readUInt32LE(4) !== 0;
  if ((isCapable || mayBeCapable) && !idsIn(call).mayBeCapable) return -EPERM;
  call.process.settings.ids = { ...idsIn(call), isCapable, mayBeCapable };
  return 0;
}

export const credentialCalls: Handlers = {
  getuid: (call) => idsIn(call).real.uid,
  geteuid: (call) => idsIn(call).effective.uid,
  getgid: (call) => idsIn(call).real.gid,
  getegid: (call) => idsIn(call).effective.gid,
  getresuid: getThree('uid'),
  getresgid: getThree('gid'),
  setuid: setOne('uid'),
  setgid: setOne('gid'),
  setreuid: setTwo('uid'),
  setregid: setTwo('gid'),
  setresuid: setThree('uid'),
  setresgid: setThree('gid'),
  getgroups,
  setgroups,
  capget,
  capset,
};
