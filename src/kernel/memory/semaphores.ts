// System V semaphores.
import { E2BIG, EAGAIN, EFBIG, EIDRM, EINTR, EINVAL, ENOSYS, ERANGE } from '../../base/errno.ts';
import { NEVER } from '../../timeline/time.ts';
import { notify, type Waitable } from '../../timeline/timeline.ts';
import type { World } from '../../world.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import type { Process } from '../process/process.ts';
import { loadDeadline } from '../timers/timespec.ts';
import { findByKey, IPC_RMID, IPC_SET, IPC_STAT, type IpcObject, loadMode, reserveStatus } from './ipc.ts';

const GETPID = 11;
const GETVAL = 12;
const GETALL = 13;
const SETVAL = 16;
const SETALL = 17;
const IPC_NOWAIT = 0o4000;
const SEM_UNDO = 0x1000;
const SET_SIZE_LIMIT = 32000;
const OPERATION_LIMIT = 500;
const LARGEST_VALUE = 32767;
const SEMBUF_BYTES = 6;
const SEMID_DS_BYTES = 104;

interface Semaphore {
  value: number;
  lastPid: number;
  /** What each pid's exit will add to the value. */
  undo: Map<number, number>;
}

export interface SemaphoreSet extends IpcObject {
  semaphores: Semaphore[];
  changed: Waitable;
}

function setAt(call: Call): SemaphoreSet {
  return call.process.node.semaphoreSets.get(call.int(0)) ?? fail(call.retried ? EIDRM : EINVAL);
}

/** All of the operations happen, or none. */
function operate(call: Call, deadlineNs: bigint): number {
  const set = setAt(call);
  const count = call.int(2);
  const { pid } = call.process;
  if (count <= 0 || count > OPERATION_LIMIT) return count <= 0 ? -EINVAL : -E2BIG;
  const bytes = call.load(call.long(1), count * SEMBUF_BYTES);
  const operations = Array.from({ length: count }, (_, index) => ({
    semaphore: set.semaphores[bytes.readUInt16LE(index * SEMBUF_BYTES)] ?? fail(EFBIG),
    change: bytes.readInt16LE(index * SEMBUF_BYTES + 2),
    flags: bytes.readInt16LE(index * SEMBUF_BYTES + 4),
  }));

  const values = new Map<Semaphore, number>();
  for (const { semaphore, change, flags } of operations) {
    const value = (values.get(semaphore) ?? semaphore.value) + change;
    if (value > LARGEST_VALUE) return -ERANGE;
    if (change === 0 ? value !== 0 : value < 0) {
      if (flags & IPC_NOWAIT || call.nowNs >= deadlineNs) return -EAGAIN;
      return call.block({ on: [set.changed], what: 'a System V semaphore', deadlineNs, interrupted: -EINTR });
    }
    values.set(semaphore, value);
  }
  for (const { semaphore, change, flags } of operations) {
    Object.assign(semaphore, { value: semaphore.value + change, lastPid: pid });
    if (flags & SEM_UNDO) semaphore.undo.set(pid, (semaphore.undo.get(pid) ?? 0) - change);
  }
  notify(call.world.timeline, set.changed);
  return 0;
}

function assign(call: Call, set: SemaphoreSet, semaphores: Semaphore[], values: number[]): number {
  if (values.some((value) => value < 0 || value > LARGEST_VALUE)) return -ERANGE;
  semaphores.forEach((semaphore, index) =>
    Object.assign(semaphore, { value: values[index], lastPid: call.process.pid, undo: new Map() }),
  );
  notify(call.world.timeline, set.changed);
  return 0;
}

function control(call: Call): number {
  const set = setAt(call);
  const command = call.int(2) & 0xff;
  const address = call.long(3);
  const { semaphores } = set;
  const chosen = () => semaphores[call.int(1)] ?? fail(EINVAL);
  switch (command) {
    case GETVAL:
      return chosen().value;
    case GETPID:
      return chosen().lastPid;
    case SETVAL:
      return assign(call, set, [chosen()], [call.int(3)]);
    case GETALL:
      call.store(address, new Uint8Array(Uint16Array.from(semaphores, ({ value }) => value).buffer));
      return 0;
    case SETALL: {
      const bytes = Uint8Array.from(call.load(address, semaphores.length * 2));
      return assign(call, set, semaphores, [...new Uint16Array(bytes.buffer)]);
    }
    case IPC_STAT:
      reserveStatus(call, address, SEMID_DS_BYTES, set).writeUInt32LE(semaphores.length, 80);
      return 0;
    case IPC_SET:
      set.mode = loadMode(call, address);
      return 0;
    case IPC_RMID:
      call.process.node.semaphoreSets.delete(call.int(0));
      notify(call.world.timeline, set.changed);
      return 0;
    default:
      call.outside.unsupported(`semctl command ${command}`);
      return -ENOSYS;
  }
}

export function undoSemaphores({ timeline }: World, { node, pid }: Process): void {
  for (const { semaphores, changed } of node.semaphoreSets.values()) {
    for (const semaphore of semaphores.filter(({ undo }) => undo.has(pid))) {
      semaphore.value = Math.max(0, Math.min(LARGEST_VALUE, semaphore.value + semaphore.undo.get(pid)!));
      semaphore.undo.delete(pid);
      notify(timeline, changed);
    }
  }
}

export const semaphoreCalls: Handlers = {
  semget(call) {
    const { semaphoreSets } = call.process.node;
    const ipcKey = call.int(0);
    const size = call.int(1);
    const flags = call.int(2);
    const found = findByKey(semaphoreSets, ipcKey, flags);
    if (found !== undefined) return size > semaphoreSets.get(found)!.semaphores.length ? -EINVAL : found;
    if (size <= 0 || size > SET_SIZE_LIMIT) return -EINVAL;
    const semaphores = Array.from({ length: size }, (): Semaphore => ({ value: 0, lastPid: 0, undo: new Map() }));
    const id = ++call.world.lastDescriptionId;
    semaphoreSets.set(id, { ipcKey, mode: flags & 0o777, semaphores, changed: { waiters: [] } });
    return id;
  },
  semop: (call) => operate(call, NEVER),
  semtimedop: (call) => operate(call, loadDeadline(call, call.long(3))),
  semctl: control,
};
