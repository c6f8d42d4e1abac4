// The snapshot point. It is an event, so that a cold run changes seeds where a forked one does.
import { sendKeys } from '../../kernel/process/create.ts';
import { spacesOf } from '../../kernel/process/process.ts';
import type { Fault } from '../fault.ts';

declare module '../../spec/scenario.ts' {
  interface ActionsByType {
    reseed: object;
  }
}

export const reseed: Fault<'reseed'> = {
  summary: 'Switch from boot_seed to seed',
  keys: {},
  fire({ kernel }) {
    const { timeline, scenario, nodes } = kernel.world;
    timeline.seed = scenario.seed!;
    for (const node of nodes) for (const space of spacesOf(node)) sendKeys(kernel, space);
    return true;
  },
  benign: true,
  describe: () => 'the seed takes over from the boot seed',
};
