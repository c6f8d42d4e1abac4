// The ways to show what guests print while they run.
import { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { printable, writeAll } from './output.ts';

/** The guest's stdout and stderr are the user's. */
export function passOutputOn(): Extension & { readerGone: boolean } {
  let run: Run;
  return {
    readerGone: false,
    attach: (attached) => (run = attached),
    output(_, stream, bytes) {
      if (writeAll(stream, bytes)) return;
      this.readerGone = true;
      run.end({
        reason: 'the reader of the output has gone',
        end: 'interrupted',
        details: [],
      });
    },
  };
}

/** Shows every node's output on stderr as it comes, with the virtual time. */
export function followLogs(): Extension {
  let run: Run;
  return {
    attach: (attached) => (run = attached),
    output(node, _, bytes) {
      const prefix = `${(Number(run.state.world.timeline.nowNs) / 1e9).toFixed(6).padStart(12)} ${node.spec.name} | `;
      const lines = Buffer.from(bytes).toString().replace(/\n$/, '').split(/\r?\n/);
      writeAll(2, Buffer.from(printable(lines.map((line) => `${prefix}${line}\n`).join(''))));
    },
  };
}
