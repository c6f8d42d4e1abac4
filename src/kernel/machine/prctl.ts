import { EINVAL, EPERM } from '../../base/errno.ts';
import type { Call, Handler } from '../call.ts';
import type { Process } from '../process/process.ts';
import { LAST_SIGNAL } from '../signals/numbers.ts';
import { LONGEST_NAME_BYTES } from './settings.ts';

export const HIGHEST_CAPABILITY = 40;

const PR_SET_PDEATHSIG = 1;
const PR_GET_PDEATHSIG = 2;
const PR_GET_DUMPABLE = 3;
const PR_SET_DUMPABLE = 4;
const PR_GET_KEEPCAPS = 7;
const PR_SET_KEEPCAPS = 8;
const PR_SET_NAME = 15;
const PR_GET_NAME = 16;
const PR_GET_SECCOMP = 21;
const PR_CAPBSET_READ = 23;
const PR_CAPBSET_DROP = 24;
const PR_GET_SECUREBITS = 27;
const PR_SET_TIMERSLACK = 29;
const PR_GET_TIMERSLACK = 30;
const PR_SET_CHILD_SUBREAPER = 36;
const PR_GET_CHILD_SUBREAPER = 37;
const PR_SET_NO_NEW_PRIVS = 38;
const PR_GET_NO_NEW_PRIVS = 39;

export function threadName({ settings }: Process, tid: number): string {
  return settings.threadNames.get(tid) ?? settings.name;
}

function setName(call: Call): void {
  const { settings, threads, pid } = call.process;
  const name = call.loadString(call.long(1)).slice(0, LONGEST_NAME_BYTES);
  for (const tid of settings.threadNames.keys()) if (!threads.has(tid)) settings.threadNames.delete(tid);
  if (call.thread.tid === pid) settings.name = name;
  else settings.threadNames.set(call.thread.tid, name);
}

/** Any other option gets EINVAL, as on a kernel that was built without it. */
export const prctl: Handler = (call) => {
  const { settings } = call.process;
  const argument = call.long(1);
  switch (call.int(0)) {
    case PR_SET_PDEATHSIG:
      if (argument < 0 || argument > LAST_SIGNAL) return -EINVAL;
      settings.parentDeathSignal = argument;
      return 0;
    case PR_GET_PDEATHSIG:
      call.reserve(argument, 4).writeInt32LE(settings.parentDeathSignal);
      return 0;
    case PR_SET_DUMPABLE:
      if (argument !== 0 && argument !== 1) return -EINVAL;
      settings.dumpable = argument === 1;
      return 0;
    case PR_GET_DUMPABLE:
      return Number(settings.dumpable);
    case PR_SET_NAME:
      setName(call);
      return 0;
    case PR_GET_NAME:
      call.reserve(argument, LONGEST_NAME_BYTES + 1).write(threadName(call.process, call.thread.tid), 'latin1');
      return 0;
    case PR_GET_KEEPCAPS:
      return Number(settings.ids.keepsCapabilities);
    case PR_SET_KEEPCAPS:
      settings.ids = { ...settings.ids, keepsCapabilities: argument !== 0 };
      return 0;
    case PR_CAPBSET_DROP:
      return settings.ids.isCapable ? 0 : -EPERM;
    case PR_GET_SECUREBITS:
    case PR_GET_SECCOMP:
      return 0;
    case PR_CAPBSET_READ:
      return argument >= 0 && argument <= HIGHEST_CAPABILITY ? 0 : -EINVAL;
    case PR_SET_TIMERSLACK:
      if (argument > 0) settings.timerSlackNs = argument;
      return 0;
    case PR_GET_TIMERSLACK:
      return settings.timerSlackNs;
    case PR_SET_CHILD_SUBREAPER:
      settings.subreaper = argument !== 0;
      return 0;
    case PR_GET_CHILD_SUBREAPER:
      call.reserve(argument, 4).writeInt32LE(Number(settings.subreaper));
      return 0;
    case PR_SET_NO_NEW_PRIVS:
      if (argument !== 1) return -EINVAL;
      settings.noNewPrivileges = true;
      return 0;
    case PR_GET_NO_NEW_PRIVS:
      return Number(settings.noNewPrivileges);
    default:
      return -EINVAL;
  }
};
