// The calls that work on any kind of descriptor.
import { EBADF, EINVAL, ENOTTY } from '../../base/errno.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { fileControl } from '../files/control.ts';
import { int32 } from '../integers.ts';
import { openFileLimit } from '../machine/settings.ts';
import { noteRead, noteWrite } from '../scheduling/hints.ts';
import { bufferArgument, type Span, vectorArgument } from './buffers.ts';
import { canRead, canWrite } from './description.ts';
import { O_APPEND, O_CLOEXEC, O_NONBLOCK } from './flags.ts';
import { operationsOf } from './kinds.ts';
import { resizePipe } from './pipe.ts';
import { O_ASYNC, setAsync, signalDriven } from './signal-driven.ts';
import { closeFd, descriptionAt, install, lowestFreeFd } from './table.ts';
import { readInto, writeFrom } from './transfer.ts';

const F_DUPFD = 0;
const F_GETFD = 1;
const F_SETFD = 2;
const F_GETFL = 3;
const F_SETFL = 4;
const F_SETOWN = 8;
const F_GETOWN = 9;
const F_GETOWN_EX = 16;
const F_OWNER_PID = 1;
const F_OWNER_PGRP = 2;
const F_DUPFD_CLOEXEC = 1030;
const F_SETPIPE_SZ = 1031;
const F_GETPIPE_SZ = 1032;
const FIONBIO = 0x5421;
const FIONCLEX = 0x5450;
const FIOCLEX = 0x5451;
const FIOASYNC = 0x5452;
const FIOSETOWN = 0x8901;
const SIOCSPGRP = 0x8902;
const FIOGETOWN = 0x8903;
const SIOCGPGRP = 0x8904;
const O_DIRECT = 0o40000;
const O_NOATIME = 0o1000000;
const SETTABLE_FLAGS = O_APPEND | O_NONBLOCK | O_DIRECT | O_NOATIME;
const CLOSE_RANGE_CLOEXEC = 4;

function read(call: Call, spans: Span[]): number {
  const description = descriptionAt(call, call.int(0));
  if (!canRead(description)) return -EBADF;
  const operations = operationsOf(description);
  if (!operations.read) return -EINVAL;
  if (operations.peek) noteRead(call.thread.space, call.int(0));
  return readInto(call, description, spans, (target) => operations.read!(description, call, target));
}

function write(call: Call, spans: Span[]): number {
  const description = descriptionAt(call, call.int(0));
  if (!canWrite(description)) return -EBADF;
  const operations = operationsOf(description);
  if (!operations.write) return -EINVAL;
  if (operations.credit) noteWrite(call.thread.space, call.int(0));
  return writeFrom(call, description, spans, (payload) => operations.write!(description, call, payload));
}

function duplicateOnto(call: Call, closeOnExec: boolean): number {
  const { process } = call;
  const description = descriptionAt(call, call.int(0));
  const fd = call.int(1);
  if (fd < 0 || fd >= openFileLimit(process.settings)) return -EBADF;
  if (fd === call.int(0)) return fd;
  closeFd(call, process, fd);
  return install(process, description, closeOnExec, fd);
}

function fcntl(call: Call): number {
  const { process } = call;
  const command = call.int(1);
  const argument = call.int(2);
  const slot = process.slots[call.int(0)] ?? fail(EBADF);
  const { description } = slot;
  switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
      if (argument < 0 || argument >= openFileLimit(process.settings)) return -EINVAL;
      return install(process, description, command === F_DUPFD_CLOEXEC, lowestFreeFd(process, argument));
    case F_GETFD:
      return Number(slot.closeOnExec);
    case F_SETFD:
      slot.closeOnExec = (argument & 1) !== 0;
      return 0;
    case F_GETFL:
      return description.flags;
    case F_SETFL:
      setAsync(call, description, (argument & O_ASYNC) !== 0);
      description.flags = (description.flags & ~SETTABLE_FLAGS) | (argument & SETTABLE_FLAGS);
      return 0;
    case F_SETOWN:
      signalDriven(call, description).owner = argument;
      return 0;
    case F_GETOWN:
      return Math.abs(description.signalDriven?.owner ?? 0);
    case F_GETOWN_EX: {
      const owner = description.signalDriven?.owner ?? 0;
      call.store(
        call.long(2),
        Buffer.concat([owner < 0 ? F_OWNER_PGRP : owner && F_OWNER_PID, Math.abs(owner)].map(int32)),
      );
      return 0;
    }
    case F_GETPIPE_SZ:
      return description.kind === 'pipe' ? description.pipe.capacityBytes : -EBADF;
    case F_SETPIPE_SZ:
      return description.kind === 'pipe' ? resizePipe(call.world, description.pipe, argument) : -EBADF;
    default:
      return fileControl(call, description, command, call.long(2)) ?? -EINVAL;
  }
}

function ioctl(call: Call): number {
  const slot = call.process.slots[call.int(0)] ?? fail(EBADF);
  const request = call.int(1);
  const address = call.long(2);
  const { description } = slot;
  switch (request) {
    case FIOCLEX:
    case FIONCLEX:
      slot.closeOnExec = request === FIOCLEX;
      return 0;
    case FIOASYNC:
      setAsync(call, description, call.load(address, 4).readInt32LE() !== 0);
      return 0;
    case FIOSETOWN:
    case SIOCSPGRP:
      signalDriven(call, description).owner = call.load(address, 4).readInt32LE();
      return 0;
    case FIOGETOWN:
    case SIOCGPGRP:
      call.store(address, int32(description.signalDriven?.owner ?? 0));
      return 0;
    case FIONBIO:
      if (call.load(address, 4).readInt32LE()) description.flags |= O_NONBLOCK;
      else description.flags &= ~O_NONBLOCK;
      return 0;
    default:
      return operationsOf(description).ioctl?.(description, call, request, address) ?? -ENOTTY;
  }
}

export const descriptorCalls: Handlers = {
  read: (call) => read(call, bufferArgument(call)),
  readv: (call) => read(call, vectorArgument(call)),
  write: (call) => write(call, bufferArgument(call)),
  writev: (call) => write(call, vectorArgument(call)),
  close(call) {
    descriptionAt(call, call.int(0));
    closeFd(call, call.process, call.int(0));
    return 0;
  },
  close_range(call) {
    const { process } = call;
    const first = call.int(0) >>> 0;
    const last = call.int(1) >>> 0;
    if (first > last) return -EINVAL;
    for (let fd = first; fd <= last && fd < process.slots.length; fd++) {
      if (!(call.int(2) & CLOSE_RANGE_CLOEXEC)) closeFd(call, process, fd);
      else if (process.slots[fd]) process.slots[fd]!.closeOnExec = true;
    }
    return 0;
  },
  dup: (call) => install(call.process, descriptionAt(call, call.int(0)), false),
  dup2: (call) => duplicateOnto(call, false),
  dup3: (call) =>
    call.int(0) === call.int(1) || call.int(2) & ~O_CLOEXEC ? -EINVAL : duplicateOnto(call, call.int(2) !== 0),
  fcntl,
  ioctl,
};
