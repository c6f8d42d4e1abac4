// The broker's half of `guest/seeded-random.ts`.
import { basename } from 'node:path';
import { drawInteger } from '../../timeline/fate.ts';
import { PRELOAD_OPTION, SEED_CELL } from '../../wire/preload.ts';
import type { Kernel, World } from '../../world.ts';
import type { Call } from '../call.ts';
import { Target } from '../descriptors/buffers.ts';
import { drawForProcess } from '../process/create.ts';
import type { Space } from '../process/process.ts';

export const NODE_PROGRAM = /^node(js)?[-\d.]*$/;
/** Under these, Node would refuse the preload. */
const RESTRICTED = /--(experimental-)?(permission|policy)|--frozen-intrinsics|--build-snapshot/;
const OPTIONS = 'NODE_OPTIONS=';

export interface SeedCell {
  address: number;
  mark: Uint8Array;
}

export const sharesBoot = ({ schedule }: World) => schedule.seed !== schedule.bootSeed;

export function withPreload(world: World, path: string, argv: string[], environment: string[]): string[] {
  if (!sharesBoot(world) || !NODE_PROGRAM.test(basename(path))) return environment;
  const own = environment.find((variable) => variable.startsWith(OPTIONS));
  if (RESTRICTED.test([own, ...argv].join(' '))) return environment;
  if (own === undefined) return [...environment, OPTIONS + PRELOAD_OPTION];
  return environment.with(environment.indexOf(own), `${OPTIONS}${PRELOAD_OPTION} ${own.slice(OPTIONS.length)}`);
}

function drawCell(world: World, { owner }: Space, number: number): Uint8Array {
  const draw = drawForProcess(world, owner, `cell${number}`);
  return Uint8Array.from({ length: SEED_CELL.sizeBytes }, () => drawInteger(draw, 256));
}

/** Each of a process's JavaScript threads reads one. */
export function readSeedCell(call: Call, target: Target): number {
  const { space } = call.thread;
  const bytes = drawCell(call.world, space, space.seedCells.length);
  space.seedCells.push({ address: call.long(1), mark: bytes.subarray(0, SEED_CELL.stateOffset) });
  return target.put(bytes);
}

export function rewriteSeedCells({ world, outside }: Kernel, space: Space): void {
  const wire = outside.guests.wireOf(space.id);
  space.seedCells.forEach(({ address, mark }, number) => {
    // A worker that has ended has freed its cell.
    if (!wire.fetch(address, mark.length)?.equals(mark)) return;
    wire.store(address + mark.length, drawCell(world, space, number).subarray(mark.length));
  });
}
