import { EACCES, EINVAL, EPERM, ESRCH } from '../../base/errno.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import type { Process } from '../process/process.ts';
import { CPU_COUNT, GUEST_UID } from './identity.ts';
import type { Settings } from './settings.ts';
import { targetProcess } from './target.ts';

const PRIO_PROCESS = 0;
const PRIO_PGRP = 1;
const PRIO_USER = 2;
const LOWEST_NICE = -20;
const HIGHEST_NICE = 19;
const ORDINARY_POLICIES = [0, 3, 5];
const REALTIME_POLICIES = [1, 2];
const SCHED_RESET_ON_FORK = 0x40000000;
const ALL_CPUS = 2 ** CPU_COUNT - 1;
const CPU_SET_SIZE_BYTES = 8;

function prioritized(call: Call): Process[] {
  const which = call.int(0);
  const who = call.int(1);
  if (which === PRIO_PROCESS) return [targetProcess(call, who)];
  if (which !== PRIO_PGRP && which !== PRIO_USER) fail(EINVAL);
  const chosen = [...call.process.node.processes.values()].filter(({ groupId }) =>
    which === PRIO_PGRP ? groupId === (who || call.process.groupId) : who === 0 || who === GUEST_UID,
  );
  return chosen.length > 0 ? chosen : fail(ESRCH);
}

function scheduled(call: Call): Settings {
  return call.int(0) < 0 ? fail(EINVAL) : targetProcess(call, call.int(0)).settings;
}

function setPolicy(call: Call, policy: number, parameterAddress: number): number {
  const settings = scheduled(call);
  if (parameterAddress === 0) return -EINVAL;
  const priority = call.load(parameterAddress, 4).readInt32LE(0);
  if (REALTIME_POLICIES.includes(policy)) return priority > 0 ? -EPERM : -EINVAL;
  if (!ORDINARY_POLICIES.includes(policy) || priority !== 0) return -EINVAL;
  settings.schedulerPolicy = policy;
  return 0;
}

function priorityBound(policy: number, realtimeBound: number): number {
  if (REALTIME_POLICIES.includes(policy)) return realtimeBound;
  return ORDINARY_POLICIES.includes(policy) ? 0 : -EINVAL;
}

export const schedulingCalls: Handlers = {
  // The kernel offsets the nice value, so that it never looks like an error.
  getpriority: (call) => 20 - Math.min(...prioritized(call).map(({ settings }) => settings.nice)),
  setpriority(call) {
    const nice = Math.max(LOWEST_NICE, Math.min(HIGHEST_NICE, call.int(2)));
    let result = 0;
    for (const { settings } of prioritized(call)) {
      if (nice < settings.nice) result = -EACCES;
      else settings.nice = nice;
    }
    return result;
  },
  sched_getscheduler: (call) => scheduled(call).schedulerPolicy,
  sched_setscheduler: (call) => setPolicy(call, call.int(1) & ~SCHED_RESET_ON_FORK, call.long(2)),
  sched_setparam: (call) => setPolicy(call, scheduled(call).schedulerPolicy, call.long(1)),
  sched_getparam(call) {
    scheduled(call);
    if (call.long(1) === 0) return -EINVAL;
    call.reserve(call.long(1), 4);
    return 0;
  },
  sched_get_priority_min: (call) => priorityBound(call.int(0), 1),
  sched_get_priority_max: (call) => priorityBound(call.int(0), 99),
  sched_getaffinity(call) {
    const sizeBytes = call.int(1);
    if (sizeBytes <= 0 || sizeBytes % CPU_SET_SIZE_BYTES !== 0) return -EINVAL;
    const affinity = scheduled(call).affinity ?? ALL_CPUS;
    call.reserve(call.long(2), CPU_SET_SIZE_BYTES).writeUInt8(affinity);
    return CPU_SET_SIZE_BYTES;
  },
  sched_setaffinity(call) {
    const settings = scheduled(call);
    const affinity = call.int(1) > 0 ? call.load(call.long(2), 1).readUInt8() & ALL_CPUS : 0;
    if (affinity === 0) return -EINVAL;
    settings.affinity = affinity;
    return 0;
  },
};
