// The snapshot point. It is an event, so that a cold run changes seeds where a forked one does.
import { rewriteSeedCells } from '../../kernel/exec/seeded-random.ts';
import { sendKeys } from '../../kernel/process/create.ts';
import { spacesOf } from '../../kernel/process/process.ts';
import { seededBy } from '../../timeline/timeline.ts';
import type { Fault } from '../fault.ts';

export const reseed: Fault<object> = {
  summary: 'Switch from boot_seed to seed',
  keys: {},
  fire({ kernel }) {
    const { timeline, schedule, nodes } = kernel.world;
    Object.assign(timeline, seededBy(schedule.seed));
    for (const space of nodes.flatMap((node) => [...spacesOf(node)])) {
      sendKeys(kernel, space);
      rewriteSeedCells(kernel, space);
    }
    return true;
  },
  benign: true,
  describe: () => 'the seed takes over from the boot seed',
};
