// Printing takes almost no virtual time, so a node that prints without end would never reach the run's limit.
import type { GuestNode } from '../world.ts';
import type { Run } from './run.ts';

const OUTPUT_LIMIT_GIB = 1;

export function countOutput(run: Run, node: GuestNode, lengthBytes: number): void {
  const printedBytes = (node.life.printedBytes += lengthBytes);
  // Attached output is the user's own stream, and may be as long as its reader likes.
  if (printedBytes <= OUTPUT_LIMIT_GIB * 2 ** 30 || run.setup.attached) return;
  const reason = `${node.spec.name} printed more than ${OUTPUT_LIMIT_GIB} GiB, which is Weft's limit`;
  run.end({ reason, end: 'flood', details: [] });
}
