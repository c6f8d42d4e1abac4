import { EACCES, EINVAL, EPERM, ESRCH } from '../../base/errno.ts';
import type { GuestNode } from '../../world.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import type { Process } from './process.ts';

export const INIT_PID = 1;

export function groupMembers(node: GuestNode, groupId: number): Process[] {
  return [...node.processes.values()].filter((process) => process.groupId === groupId);
}

function processAt(call: Call, pid: number): Process {
  return pid === 0 ? call.process : (call.process.node.processes.get(pid) ?? fail(ESRCH));
}

export const groupCalls: Handlers = {
  getppid: (call) => call.process.parent?.pid ?? INIT_PID,
  getpgrp: (call) => call.process.groupId,
  getpgid: (call) => processAt(call, call.int(0)).groupId,
  getsid: (call) => processAt(call, call.int(0)).sessionId,
  setpgid(call) {
    const { process } = call;
    const target = processAt(call, call.int(0));
    const groupId = call.int(1) || target.pid;
    if (groupId < 0) return -EINVAL;
    if (target !== process && target.parent !== process) return -ESRCH;
    if (target !== process && target.execs > 0) return -EACCES;
    const sessionId = groupId === target.pid ? target.sessionId : groupMembers(process.node, groupId)[0]?.sessionId;
    if (sessionId !== process.sessionId || target.sessionId === target.pid) return -EPERM;
    target.groupId = groupId;
    return 0;
  },
  setsid({ process }) {
    if (groupMembers(process.node, process.pid).length > 0) return -EPERM;
    return (process.sessionId = process.groupId = process.pid);
  },
};
