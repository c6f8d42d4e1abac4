import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';

const INTERVAL_MS = 1000;

/** Copies what guests wrote under the scenario's `write_through` folders to the host, as the run goes and at its end. */
export function writeThrough(): Extension {
  let run: Run;
  let lastMs = performance.now();
  const copy = () => {
    for (const { spec, files } of run.state.world.nodes) {
      // Its paths are not the host's.
      if (spec.image ?? spec.mounts) continue;
      for (const undone of run.storage.writeThrough({ name: spec.name, files }, run.schedule.writeThrough)) {
        run.notice(`${undone}; what it wrote is in the run folder`);
      }
    }
    lastMs = performance.now();
  };
  return {
    attach: (attached) => (run = attached),
    breathe: () => performance.now() - lastMs > INTERVAL_MS && copy(),
    conclude: copy,
  };
}
