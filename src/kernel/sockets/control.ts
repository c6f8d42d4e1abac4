// Control messages: descriptors and credentials that travel beside the bytes.
import { EINVAL, ENOBUFS } from '../../base/errno.ts';
import { type Call, fail } from '../call.ts';
import type { Span } from '../descriptors/buffers.ts';
import type { Description } from '../descriptors/description.ts';
import { descriptionAt, install, release } from '../descriptors/table.ts';
import { int32, readLong } from '../integers.ts';
import { openFileLimit } from '../machine/settings.ts';
import { SOL_SOCKET } from './constants.ts';
import type { Receipt } from './protocol.ts';

const HEADER_BYTES = 16;
const SCM_RIGHTS = 1;
const SCM_CREDENTIALS = 2;
const MOST_RIGHTS = 253;
const LARGEST_CONTROL_BYTES = 20_480;

const aligned = (sizeBytes: number) => Math.ceil(sizeBytes / 8) * 8;

/** `struct ucred`. */
export function encodeCredentials({ process }: Call, pid: number): Buffer {
  const { uid, gid } = (process.node.processes.get(pid) ?? process).settings.ids.effective;
  return Buffer.concat([pid, uid, gid].map(int32));
}

export function loadRights(call: Call, control: Span): Description[] | undefined {
  if (control.length === 0) return undefined;
  if (control.length < 0 || control.length > LARGEST_CONTROL_BYTES) fail(ENOBUFS);
  const bytes = call.load(control.address, control.length);
  const rights: Description[] = [];
  for (let at = 0; at + HEADER_BYTES <= bytes.length;) {
    const sizeBytes = readLong(bytes, at);
    const level = bytes.readInt32LE(at + 8);
    const type = bytes.readInt32LE(at + 12);
    if (sizeBytes < HEADER_BYTES || at + sizeBytes > bytes.length) fail(EINVAL);
    if (level === SOL_SOCKET && type === SCM_RIGHTS) {
      for (let fdAt = at + HEADER_BYTES; fdAt + 4 <= at + sizeBytes; fdAt += 4) {
        rights.push(descriptionAt(call, bytes.readInt32LE(fdAt)));
      }
    } else if (level !== SOL_SOCKET || type !== SCM_CREDENTIALS) {
      call.outside.unsupported(`control message ${type} at level ${level}`);
      fail(EINVAL);
    }
    at += aligned(sizeBytes);
  }
  if (rights.length > MOST_RIGHTS) fail(EINVAL);
  return rights.length > 0 ? rights : undefined;
}

function freeFdCount({ process }: Call): number {
  return openFileLimit(process.settings) - process.slots.filter(Boolean).length;
}

/** Installs the descriptors that fit and closes the rest. */
export function storeControl(call: Call, receipt: Receipt, control: Span, closeOnExec: boolean) {
  const stored = { sizeBytes: 0, truncated: false };
  const roomBytes = () => control.length - stored.sizeBytes - HEADER_BYTES;
  const append = (type: number, data: Buffer) => {
    const header = [HEADER_BYTES + data.length, 0, SOL_SOCKET, type].map(int32);
    call.store(control.address + stored.sizeBytes, Buffer.concat([...header, data]));
    stored.sizeBytes = Math.min(stored.sizeBytes + aligned(HEADER_BYTES + data.length), control.length);
  };

  if (receipt.senderPid !== undefined) {
    const credentials = encodeCredentials(call, receipt.senderPid);
    if (credentials.length <= roomBytes()) append(SCM_CREDENTIALS, credentials);
    else stored.truncated = true;
  }
  if (receipt.rights) {
    const kept = receipt.rights.slice(0, Math.max(0, Math.min(roomBytes() >> 2, freeFdCount(call))));
    const fds = kept.map((description) => install(call.process, description, closeOnExec));
    if (fds.length > 0) append(SCM_RIGHTS, Buffer.concat(fds.map(int32)));
    stored.truncated ||= kept.length < receipt.rights.length;
    for (const description of receipt.rights) release(call, description);
  }
  return stored;
}
