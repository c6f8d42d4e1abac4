// The snapshot point. It is an event, so that a cold run changes seeds where a forked one does.
import { rewriteSeedCells } from '../../kernel/exec/seeded-random.ts';
import { sendKeys } from '../../kernel/process/create.ts';
import { spacesOf } from '../../kernel/process/process.ts';
import { optionalKey } from '../../spec/keys.ts';
import { seedNotation } from '../../spec/notations.ts';
import { seededBy } from '../../timeline/timeline.ts';
import type { Fault } from '../fault.ts';
import { drawPace } from '../pace.ts';

export const reseed: Fault<{ seed?: bigint }> = {
  summary: 'Switch from boot_seed to seed',
  keys: { seed: optionalKey('seed', seedNotation('Another seed to switch to, which a later reseed replaces')) },
  fire({ kernel }, { seed = kernel.world.schedule.seed }) {
    const { timeline, schedule, nodes } = kernel.world;
    Object.assign(timeline, seededBy(seed));
    for (const node of nodes) drawPace(node, schedule, timeline);
    for (const space of nodes.flatMap((node) => [...spacesOf(node)])) {
      sendKeys(kernel, space);
      rewriteSeedCells(kernel, space);
    }
    return true;
  },
  benign: true,
  describe: () => 'the seed takes over from the boot seed',
};
