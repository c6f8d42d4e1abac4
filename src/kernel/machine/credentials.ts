// There is one user, who has no capabilities and so can become nobody else.
import { EINVAL, EPERM } from '../../base/errno.ts';
import type { Call, Handler, Handlers } from '../call.ts';
import { GUEST_GID, GUEST_UID } from './identity.ts';
import { targetProcess } from './target.ts';

const UNCHANGED = -1;
const CAPABILITY_SET_SIZE_BYTES = 12;
const NEWEST_CAPABILITY_VERSION = 0x20080522;
const CAPABILITY_SETS_BY_VERSION = new Map([
  [0x19980330, 1],
  [0x20071026, 2],
  [NEWEST_CAPABILITY_VERSION, 2],
]);

function setIds(own: number, count: number): Handler {
  return (call) => {
    if (count === 1 && call.int(0) === UNCHANGED) return -EINVAL;
    for (let index = 0; index < count; index++) {
      if (call.int(index) !== own && call.int(index) !== UNCHANGED) return -EPERM;
    }
    return 0;
  };
}

function getThreeIds(own: number): Handler {
  return (call) => {
    for (const index of [0, 1, 2]) call.reserve(call.long(index), 4).writeUInt32LE(own);
    return 0;
  };
}

function capget(call: Call): number {
  const header = call.load(call.long(0), 8);
  const sets = CAPABILITY_SETS_BY_VERSION.get(header.readUInt32LE(0));
  const pid = header.readInt32LE(4);
  if (sets === undefined) call.reserve(call.long(0), 4).writeUInt32LE(NEWEST_CAPABILITY_VERSION);
  if (call.long(1) === 0) return 0;
  if (sets === undefined || pid < 0) return -EINVAL;
  targetProcess(call, pid);
  call.reserve(call.long(1), sets * CAPABILITY_SET_SIZE_BYTES);
  return 0;
}

export const credentialCalls: Handlers = {
  getuid: () => GUEST_UID,
  geteuid: () => GUEST_UID,
  getgid: () => GUEST_GID,
  getegid: () => GUEST_GID,
  getresuid: getThreeIds(GUEST_UID),
  getresgid: getThreeIds(GUEST_GID),
  setuid: setIds(GUEST_UID, 1),
  setgid: setIds(GUEST_GID, 1),
  setreuid: setIds(GUEST_UID, 2),
  setregid: setIds(GUEST_GID, 2),
  setresuid: setIds(GUEST_UID, 3),
  setresgid: setIds(GUEST_GID, 3),
  getgroups(call) {
    if (call.int(0) < 0) return -EINVAL;
    if (call.int(0) > 0) call.reserve(call.long(1), 4).writeUInt32LE(GUEST_GID);
    return 1;
  },
  setgroups: () => -EPERM,
  capget,
};
