import { getSystemErrorName } from 'node:util';
import { present } from '../base/assert.ts';
import { NeedsColdRun, WeftError } from '../base/errors.ts';
import { packagePath } from '../base/package-path.ts';
import type { Guests } from '../kernel/outside.ts';
import type { Wire } from '../wire/wire.ts';
import { addon } from './addon.ts';
import { GuestProcess } from './guest-process.ts';

export const TRANSPORTS = ['mailbox', 'socket'] as const;
export type TransportName = (typeof TRANSPORTS)[number];

const undisposed = new Set<HostGuests>();
// Guests die with the broker in any case, but a container may have no init to reap them.
process.on('exit', () => undisposed.forEach((guests) => guests.dispose()));

export class HostGuests implements Guests {
  takeHints: boolean;
  measures = false;
  private readonly bySpace = new Map<number, GuestProcess>();
  private dying: GuestProcess[] = [];

  constructor(private readonly transport: TransportName) {
    this.takeHints = transport === 'mailbox';
    undisposed.add(this);
  }

  processOf(spaceId: number): GuestProcess {
    return present(this.bySpace.get(spaceId), "a space's guest");
  }

  wireOf(spaceId: number): Wire {
    return this.processOf(spaceId).wire;
  }

  private add(spaceId: number): GuestProcess {
    const guest = new GuestProcess(this.transport === 'mailbox');
    this.bySpace.set(spaceId, guest);
    return guest;
  }

  spawn(spaceId: number): Wire {
    const guest = this.add(spaceId);
    guest.hostPid = guest.channel.spawn(packagePath('dist/weft-shim'));
    return guest.wire;
  }

  private forkFrom(parent: GuestProcess, spaceId: number, tid: number, childPid: number): Wire {
    const guest = this.add(spaceId);
    const hostPid = parent.wire.fork(tid, childPid, () => parent.channel.pass(guest.channel));
    if (hostPid <= 0) {
      throw new (tid ? WeftError : NeedsColdRun)(`the host could not fork a guest: ${getSystemErrorName(hostPid)}`);
    }
    guest.hostPid = hostPid;
    return guest.wire;
  }

  fork(parentSpaceId: number, spaceId: number, tid: number, childPid: number): Wire {
    return this.forkFrom(this.processOf(parentSpaceId), spaceId, tid, childPid);
  }

  /** Forks every guest, for a copy of the world. */
  copy(): HostGuests {
    const copy = new HostGuests(this.transport);
    try {
      for (const [spaceId, guest] of this.bySpace) copy.forkFrom(guest, spaceId, 0, 0);
    } catch (error) {
      copy.dispose();
      throw error;
    }
    return copy;
  }

  // Its mailbox stays until `sweep`, because the call that ended it may still be reading there.
  end(spaceId: number): void {
    const guest = this.processOf(spaceId);
    addon().withdrawRelay();
    guest.kill();
    this.bySpace.delete(spaceId);
    this.dying.push(guest);
  }

  /** Frees what ended guests held. Call it between turns. */
  sweep(block = false): void {
    if (this.dying.length === 0) return;
    this.dying = this.dying.filter((guest) => {
      guest.channel.close();
      return guest.hostPid !== 0 && addon().reap(guest.hostPid, block) < 0;
    });
  }

  dispose(): void {
    for (const spaceId of this.bySpace.keys()) this.end(spaceId);
    this.sweep(true);
    undisposed.delete(this);
  }
}
