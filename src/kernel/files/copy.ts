// Copies that never pass through the guest's memory.
import { EAGAIN, EBADF, EINVAL, EIO, EISDIR, EPIPE, EXDEV } from '../../base/errno.ts';
import { readBytes } from '../../disk/bytes.ts';
import type { RegularFile } from '../../disk/inode.ts';
import { digestBytes } from '../../timeline/digest.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { Payload } from '../descriptors/buffers.ts';
import { canRead, canWrite } from '../descriptors/description.ts';
import { O_APPEND } from '../descriptors/flags.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { waitOn } from '../descriptors/transfer.ts';
import { readLong } from '../integers.ts';
import { SIGPIPE } from '../signals/numbers.ts';
import { raise } from '../signals/send.ts';
import { type OpenFile, usableAt } from './open-file.ts';
import { readFails, writeToFile } from './read-write.ts';

/** A payload whose addresses are offsets in a file. */
class FilePayload extends Payload {
  constructor(
    call: Call,
    private readonly file: RegularFile,
    offset: number,
    limitBytes: number,
  ) {
    super(call, [{ address: offset, length: Math.max(0, Math.min(limitBytes, file.sizeBytes - offset)) }]);
  }

  override take(countBytes: number): Buffer {
    const bytes = Buffer.allocUnsafe(countBytes);
    const { address } = this.advance(countBytes);
    for (let filled = 0; filled < countBytes;) {
      const part = readBytes(this.call.outside.storage, this.file, address + filled, countBytes - filled);
      bytes.set(part, filled);
      filled += part.length;
    }
    digestBytes(this.call.world.digest, bytes);
    return bytes;
  }
}

/** These calls take a pointer to each offset, or null to use the description's. */
function loadOffset(call: Call, self: OpenFile, address: number): number {
  const offset = address === 0 ? self.offset : readLong(call.load(address, 8), 0);
  return offset < 0 ? fail(EINVAL) : offset;
}

function storeOffset(call: Call, self: OpenFile, address: number, offset: number): void {
  if (address === 0) self.offset = offset;
  else call.reserve(address, 8).writeBigInt64LE(BigInt(offset));
}

/** The count is unsigned, and callers pass its largest value to mean "all". */
const countOf = (count: number) => (count < 0 ? Infinity : count);

export const copyCalls: Handlers = {
  sendfile(call) {
    const output = usableAt(call, call.int(0));
    const input = usableAt(call, call.int(1));
    if (!canRead(input) || !canWrite(output)) return -EBADF;
    if (input.kind !== 'file' || input.inode.type !== 'file') return -EINVAL;
    if (output.kind === 'file' && output.flags & O_APPEND) return -EINVAL;
    const offset = loadOffset(call, input, call.long(2));
    const payload = new FilePayload(call, input.inode, offset, countOf(call.long(3)));
    if (payload.remaining === 0) return 0;
    if (readFails(input)) return -EIO;
    const result = operationsOf(output).write?.(output, call, payload) ?? -EINVAL;
    if (result === -EAGAIN) return waitOn(call, output, 'write');
    if (result === -EPIPE) raise(call, SIGPIPE);
    if (result > 0) storeOffset(call, input, call.long(2), offset + result);
    return result;
  },
  copy_file_range(call) {
    const input = usableAt(call, call.int(0));
    const output = usableAt(call, call.int(2));
    if (call.int(5) !== 0 || input.kind !== 'file' || output.kind !== 'file') return -EINVAL;
    if (input.inode.type !== 'file' || output.inode.type !== 'file') return -EISDIR;
    if (!canRead(input) || !canWrite(output) || output.flags & O_APPEND) return -EBADF;
    if (input.inode.device !== output.inode.device) return -EXDEV;
    const from = loadOffset(call, input, call.long(1));
    const to = loadOffset(call, output, call.long(3));
    const payload = new FilePayload(call, input.inode, from, countOf(call.long(4)));
    if (payload.remaining === 0) return 0;
    if (input.inode === output.inode && Math.abs(from - to) < payload.remaining) return -EINVAL;
    const result = readFails(input) ? -EIO : writeToFile(output, call, payload, to);
    if (result <= 0) return result;
    storeOffset(call, input, call.long(1), from + result);
    storeOffset(call, output, call.long(3), to + result);
    return result;
  },
};
