import { join } from 'node:path';
import { readJsonLines } from '../../folder/json-files.ts';
import { FILES } from '../../folder/layout.ts';
import type { RunFolder } from '../../folder/reader.ts';
import type { Entry } from '../story.ts';
import { clip, type Excerpt } from './excerpt.ts';

const MOST_SAMPLES = 3000;

export function sampleEntries({ folder, schedule }: RunFolder, untilNs: number): Excerpt {
  const lines = readJsonLines(join(folder, FILES.samples), 'sampleLine').filter(
    ({ at_ns }) => Number(at_ns) <= untilNs,
  );
  const entries = lines.slice(-MOST_SAMPLES).map(({ at_ns, node, sample, error }): Entry => ({
    kind: 'sample',
    atNs: Number(at_ns),
    lane: schedule.nodes.findIndex(({ name }) => name === node),
    text: clip(error === undefined ? JSON.stringify(sample ?? null) : `no sample: ${error}`),
  }));
  return { entries, lacksStart: lines.length > MOST_SAMPLES };
}
