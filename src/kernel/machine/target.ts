import { ESRCH } from '../../base/errno.ts';
import { type Call, fail } from '../call.ts';
import type { Process } from '../process/process.ts';

/** The process that a pid or tid names on the caller's node. 0 names the caller. */
export function targetProcess(call: Call, id: number): Process {
  if (id === 0) return call.process;
  const { processes } = call.process.node;
  return processes.get(id) ?? [...processes.values()].find(({ threads }) => threads.has(id)) ?? fail(ESRCH);
}
