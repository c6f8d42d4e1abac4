// `weft/record`: lets a workload log a call for the `history` check. Outside Weft it only makes the call.
import { openSync, writeSync } from 'node:fs';
import { threadId } from 'node:worker_threads';
import type * as Api from '../../types/record.js';

const { WEFT_HISTORY: path, WEFT_NODE_NAME: node } = process.env;
const fd = path === undefined ? undefined : openSync(path, 'a');
let calls = 0;

function write(event: object): void {
  const exact = (_: string, value: unknown) =>
    typeof value === 'bigint' ? `${value}` : value instanceof Set ? [...(value as Set<unknown>)] : value;
  if (fd !== undefined) writeSync(fd, `${JSON.stringify(event, exact)}\n`);
}

export const record: typeof Api.record = async (f, value, call, { key, hadNoEffect } = {}) => {
  // Each call is a process of its own, so that any number can be under way.
  const event = { process: `${node}/${process.pid}${threadId ? `.${threadId}` : ''}/${++calls}`, f, key };
  write({ ...event, type: 'invoke', value });
  let result;
  try {
    result = await call();
  } catch (error) {
    const type = hadNoEffect?.(error) ? 'fail' : 'info';
    write({ ...event, type });
    return { type, error };
  }
  write({ ...event, type: 'ok', value: value === null || f === 'txn' ? (result ?? null) : value });
  return { type: 'ok', result };
};
