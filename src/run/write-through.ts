import type { Run } from './run.ts';
import type { Extension } from './setup.ts';

const INTERVAL_MS = 1000;

/** Copies what guests wrote under the scenario's `write_through` folders to the host, as the run goes and at its end. */
export function writeThrough(): Extension {
  let run: Run;
  let lastMs = performance.now();
  const copy = () => {
    for (const node of run.state.world.nodes) run.storage.writeThrough(node.files, run.schedule.writeThrough);
    lastMs = performance.now();
  };
  return {
    attach: (attached) => (run = attached),
    breathe: () => performance.now() - lastMs > INTERVAL_MS && copy(),
    conclude: copy,
  };
}
