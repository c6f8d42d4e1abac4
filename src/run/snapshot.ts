// A run that is held for good, so that others can be forked from it.
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { assert } from '../base/assert.ts';
import { clone } from '../base/clone.ts';
import { NeedsColdRun } from '../base/errors.ts';
import { armEvents, comesAfter } from '../faults/arm.ts';
import { isTimed } from '../faults/pace.ts';
import { regionsOf, writtenBytesOf } from '../host/guest-memory.ts';
import { nameScratch, scratchRoot } from '../host/scratch.ts';
import type { MappedBlobs } from '../host/storage/blob-store.ts';
import { MAP_SHARED } from '../kernel/memory/flags.ts';
import { type Mapping, sharedAt } from '../kernel/memory/mappings.ts';
import { type Space, spacesOf } from '../kernel/process/process.ts';
import { nameOnNode } from '../kernel/waiting.ts';
import type { EventSpec, Schedule } from '../spec/scenario.ts';
import type { RunState } from '../world.ts';
import { Run } from './run.ts';
import type { Extension } from './setup.ts';

/** Boot seeds stand for the same boot only with the same preload. */
const bootOf = ({ bootSeed, seed, startTimeNs, threadOrder }: Schedule) =>
  [bootSeed, seed === bootSeed, startTimeNs, threadOrder].join();

export class Snapshot {
  /** What it keeps in memory, at most. */
  readonly sizeBytes: number;
  private readonly mapped: MappedBlobs = { shared: new Set(), private: new Map() };
  private readonly shared: { spaceId: number; protection: number; mapping: Mapping }[] = [];

  /** Nothing at or after `pointNs` has happened in the run. Throws if no fork of it would be exact. */
  constructor(
    private readonly run: Run,
    readonly pointNs: bigint,
    limitBytes = Infinity,
  ) {
    const { world, outcome } = run.state;
    assert(!outcome && !run.isInTurn, 'a snapshot is taken between turns, before the end');
    const bytesByNode = new Map<string, number>();
    for (const space of [...world.nodes.flatMap((node) => [...spacesOf(node)]), ...commandSpaces(run.state)]) {
      const { name } = space.owner.node.spec;
      bytesByNode.set(name, (bytesByNode.get(name) ?? 0) + writtenBytesOf(run.guests.processOf(space.id)));
      this.noteMappings(space);
    }
    this.sizeBytes = [...bytesByNode.values()].reduce((sum, bytes) => sum + bytes, run.storage.memoryBytes());
    if (this.sizeBytes <= limitBytes) return;
    const [largest] = [...bytesByNode].sort((a, b) => b[1] - a[1]);
    const mebibytes = (bytes = 0) => `${Math.round(bytes / 2 ** 20)} MiB`;
    throw new NeedsColdRun(
      `${largest?.[0]} holds ${mebibytes(largest?.[1])}, and a job's snapshots may take ${mebibytes(limitBytes)} in all`,
    );
  }

  private noteMappings(space: Space): void {
    const { guests, storage } = this.run;
    // Commands that it has yet to obey may map something.
    guests.wireOf(space.id).fetch(0, 0);
    for (const { address, sizeBytes, protection, isShared, path } of regionsOf(guests.processOf(space.id))) {
      for (const mapping of sharedAt(space, address, sizeBytes)) {
        this.shared.push({ spaceId: space.id, protection, mapping });
        this.mapped.shared.add(mapping.blob);
      }
      const blob = isShared || !path.includes(basename(scratchRoot())) ? undefined : storage.blobAt(path);
      if (blob !== undefined) this.mapped.private.set(blob, nameOnNode(space.owner));
    }
    if ([...this.mapped.private.keys()].some((blob) => this.mapped.shared.has(blob))) {
      throw new NeedsColdRun(`${nameOnNode(space.owner)} maps a file that is mapped both privately and shared`);
    }
  }

  get isOfOneSeed(): boolean {
    return this.run.faults.triggered.size > 0;
  }

  /** Whether a cold run of this schedule would come to the same state. */
  leadsTo(schedule: Schedule): boolean {
    const { log, faults, schedule: own } = this.run;
    if (!log || bootOf(schedule) !== bootOf(own)) return false;
    const isPast = ({ id }: EventSpec) => faults.triggered.has(id);
    // A start that is still to come keeps a run from ending.
    const shaping = ({ events }: Schedule) => events.filter((event) => isPast(event) || event.action.type === 'start');
    if (!isDeepStrictEqual(shaping(schedule), shaping(own))) return false;
    const seeds = own.events.filter(isPast).flatMap(({ action }) => (action.type === 'reseed' ? [action.seed] : []));
    if (schedule.seed !== own.seed && seeds.includes(undefined)) return false;
    const isPacedAlike = schedule.pace === own.pace && isTimed(schedule) === isTimed(own);
    if (!isPacedAlike && (seeds.length > 0 || own.seed === own.bootSeed)) return false;
    // So does any timed event, for a world at rest that is still being sampled.
    const isAwaited = ({ events }: Schedule) => events.some((event) => !isPast(event) && 'atNs' in event.trigger);
    if (own.checks?.sample && isAwaited(own) && !isAwaited(schedule)) return false;
    return comesAfter(
      schedule.events.filter((event) => !isPast(event)),
      this.pointNs,
      log,
    );
  }

  /** Only a run that is logged can become a snapshot in its turn. */
  fork(schedule: Schedule, extensions: Extension[], isLogged = false): Run {
    const { run } = this;
    assert(this.leadsTo(schedule), 'a fork has the past of its snapshot');
    const state = clone(run.state, new Map([[run.schedule, schedule]]));
    const storage = run.storage.fork(nameScratch(), this.mapped);
    const fork = new Run(
      state,
      run.setup,
      extensions,
      run.guests.copy(),
      storage,
      isLogged ? run.log?.copy() : undefined,
    );
    for (const { spaceId, protection, mapping } of this.shared) {
      const { address, lengthBytes: sizeBytes, offset, writable, blob } = mapping;
      const file = { hostPath: storage.exposeBlob(blob, true), offset, writable };
      fork.guests.wireOf(spaceId).map({ address, sizeBytes, protection, flags: MAP_SHARED, file }, true);
    }
    armEvents(fork, schedule.events, run.log, isLogged);
    return fork;
  }

  dispose(): void {
    this.run.dispose();
  }
}

function commandSpaces({ observer }: RunState): Space[] {
  const commands = observer?.round?.probes.flatMap(({ command }) => command ?? []) ?? [];
  return commands.flatMap(({ container }) => [...spacesOf(container)]);
}
