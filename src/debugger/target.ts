// Opens the inspector of a running guest as one would on Linux, with SIGUSR1, so that the run is untouched until then.
import { constants } from 'node:os';
import { basename } from 'node:path';
import type { Process } from '../kernel/process/process.ts';
import { SI_USER } from '../kernel/signals/numbers.ts';
import { dispositionOf, sendSignal } from '../kernel/signals/send.ts';
import { isListening } from '../net/network.ts';
import type { Run } from '../run/run.ts';

const { SIGUSR1 } = constants.signals;

export interface InspectorAddress {
  node: number;
  port: number;
  path: string;
}

function isReadyNode(process: Process): boolean {
  const isNode = /^node/.test(basename(process.executable));
  return isNode && process.waitStatus === undefined && dispositionOf(process, SIGUSR1) === 'handle';
}

export class Target {
  process: Process | undefined;
  private announced: InspectorAddress | undefined;

  constructor(readonly node: number) {}

  /** Node says on stderr where its inspector listens. */
  readOutput(bytes: Uint8Array): void {
    const [, port, path] = /Debugger listening on ws:\/\/\S+:(\d+)(\/[\w-]+)/.exec(Buffer.from(bytes).toString()) ?? [];
    if (path) this.announced = { node: this.node, port: Number(port), path };
  }

  /** Ask again until it has an answer. It takes the youngest Node process, since the older ones are often npm. */
  open({ kernel }: Run): InspectorAddress | undefined {
    const { world } = kernel;
    if (!this.process || !isReadyNode(this.process)) {
      this.process = [...world.nodes[this.node]!.processes.values()].findLast(isReadyNode);
      if (this.process) sendSignal(kernel, this.process, { signal: SIGUSR1, code: SI_USER });
    }
    const { announced } = this;
    return announced && isListening(world.network, this.node, announced.port) ? announced : undefined;
  }
}
