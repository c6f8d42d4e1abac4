import { EINVAL, EPERM } from '../../base/errno.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import type { Limit, Settings } from './settings.ts';
import { targetProcess } from './target.ts';

const RLIMIT_SIZE_BYTES = 16;

function loadLimit(call: Call, address: number): Limit {
  const bytes = call.load(address, RLIMIT_SIZE_BYTES);
  return { soft: bytes.readBigUInt64LE(0), hard: bytes.readBigUInt64LE(8) };
}

function exchangeLimit(call: Call, settings: Settings, resource: number, newAddress: number, oldAddress: number) {
  const old = settings.limits[resource] ?? fail(EINVAL);
  if (newAddress !== 0) {
    const wanted = loadLimit(call, newAddress);
    if (wanted.soft > wanted.hard) return -EINVAL;
    if (wanted.hard > old.hard) return -EPERM;
    settings.limits[resource] = wanted;
  }
  if (oldAddress !== 0) {
    const bytes = call.reserve(oldAddress, RLIMIT_SIZE_BYTES);
    bytes.writeBigUInt64LE(old.soft, 0);
    bytes.writeBigUInt64LE(old.hard, 8);
  }
  return 0;
}

export const limitCalls: Handlers = {
  getrlimit: (call) => exchangeLimit(call, call.process.settings, call.int(0), 0, call.long(1)),
  setrlimit: (call) => exchangeLimit(call, call.process.settings, call.int(0), call.long(1), 0),
  prlimit64: (call) =>
    exchangeLimit(call, targetProcess(call, call.int(0)).settings, call.int(1), call.long(2), call.long(3)),
};
