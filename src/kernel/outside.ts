import type { Storage } from '../disk/storage.ts';
import type { Wire } from '../wire/wire.ts';
import type { GuestNode, TimelineEvent } from '../world.ts';
import type { Call } from './call.ts';

/** The host's processes, one for each address space, by the space's id. */
export interface Guests {
  /** Whether the transport allows posted calls and read-ahead. */
  readonly takeHints: boolean;
  /** Whether guests report how long they compute. */
  readonly measures: boolean;
  wireOf(spaceId: number): Wire;
  spawn(spaceId: number): Wire;
  fork(parentSpaceId: number, spaceId: number, tid: number, childPid: number): Wire;
  end(spaceId: number): void;
}

/** All that the kernel may ask of the host, and of the layers above it. */
export interface Outside {
  storage: Storage;
  guests: Guests;
  /** One of Weft's own files, by the path at which guests see it. */
  builtFile(guestPath: string): Uint8Array;
  /** Where the user's PATH has this program, unless the standard folders have the same. */
  findUserProgram(name: string): string | undefined;
  /** Tells the user something on stderr, once for each distinct text. */
  notice(text: string): void;
  /** Names something that a guest used and Weft does not model, which makes the run inconclusive. */
  unsupported(what: string): void;
  output(node: GuestNode, stream: 1 | 2, bytes: Uint8Array): void;
  /** A guest has written to a descriptor that Weft itself inherited. */
  passOn(fd: number, bytes: Uint8Array): void;
  assertions(node: GuestNode, bytes: Uint8Array): void;
  setRawInput(raw: boolean): void;
  /** The node's main process has ended by itself or by a signal, and the rest of the node with it. */
  nodeExited(node: GuestNode, waitStatus: number): void;
  /** Runs an event that is not the kernel's or a model's. */
  runEvent(event: TimelineEvent): void;
  /** For a node whose pace is uneven. It may make the call lag. */
  paceCall(call: Call): void;
  /** While guests measure. */
  computed(call: Call): void;
  /** These three are called only for a node with an `anchoring`. Each may pause or end it. */
  beforeCall(call: Call): void;
  afterCall(call: Call): void;
  clockTicked(node: GuestNode, ticks: number, atCall: boolean): void;
}
