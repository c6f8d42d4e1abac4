// What the machine says about itself, and about the time and memory that processes have used.
import { EINVAL } from '../../base/errno.ts';
import { monotonicNs } from '../../clock/clock.ts';
import { MICROSECOND, MILLISECOND, SECOND } from '../../timeline/time.ts';
import type { Call, Handlers } from '../call.ts';
import {
  ARCHITECTURE,
  KERNEL_RELEASE,
  KERNEL_VERSION,
  MEMORY_FREE_BYTES,
  MEMORY_TOTAL_BYTES,
  RESIDENT_BYTES,
} from './identity.ts';

const RUSAGE_CHILDREN = -1;
const RUSAGE_THREAD = 1;
const RUSAGE_SIZE_BYTES = 144;
const UTSNAME_FIELD_BYTES = 65;
const SYSINFO_SIZE_BYTES = 112;

export function clockTicks(durationNs: bigint): bigint {
  return durationNs / (10n * MILLISECOND);
}

/** Stores a `struct rusage`. All CPU time counts as user time. */
export function storeUsage(call: Call, address: number, cpuNs: bigint): void {
  const usage = call.reserve(address, RUSAGE_SIZE_BYTES);
  usage.writeBigInt64LE(cpuNs / SECOND, 0);
  usage.writeBigInt64LE((cpuNs % SECOND) / MICROSECOND, 8);
  usage.writeUInt32LE(RESIDENT_BYTES / 1024, 32);
}

export const usageCalls: Handlers = {
  uname(call) {
    const fields = ['Linux', call.process.node.spec.name, KERNEL_RELEASE, KERNEL_VERSION, ARCHITECTURE, '(none)'];
    const names = call.reserve(call.long(0), fields.length * UTSNAME_FIELD_BYTES);
    fields.forEach((field, index) => names.write(field, index * UTSNAME_FIELD_BYTES, UTSNAME_FIELD_BYTES - 1));
    return 0;
  },
  sysinfo(call) {
    const { clock, processes } = call.process.node;
    const info = call.reserve(call.long(0), SYSINFO_SIZE_BYTES);
    info.writeBigInt64LE((monotonicNs(clock, call.nowNs) + SECOND - 1n) / SECOND, 0);
    info.writeBigUInt64LE(BigInt(MEMORY_TOTAL_BYTES), 32);
    info.writeBigUInt64LE(BigInt(MEMORY_FREE_BYTES), 40);
    info.writeUInt16LE(processes.size, 80);
    info.writeUInt32LE(1, 104);
    return 0;
  },
  getrusage(call) {
    const who = call.int(0);
    if (who < RUSAGE_CHILDREN || who > RUSAGE_THREAD) return -EINVAL;
    storeUsage(call, call.long(1), who === RUSAGE_CHILDREN ? call.process.childrenCpuNs : call.process.cpuNs);
    return 0;
  },
  times(call) {
    if (call.long(0) !== 0) {
      const times = call.reserve(call.long(0), 32);
      times.writeBigInt64LE(clockTicks(call.process.cpuNs), 0);
      times.writeBigInt64LE(clockTicks(call.process.childrenCpuNs), 16);
    }
    return Number(clockTicks(monotonicNs(call.process.node.clock, call.nowNs)));
  },
};
