// The standard streams that a node starts with. They look like pipes, or like a terminal where the user's are one.
import { present } from '../../base/assert.ts';
import { type ByteQueue, createByteQueue, pushBytes } from '../../base/byte-queue.ts';
import { EAGAIN } from '../../base/errno.ts';
import { MICROSECOND, NEVER } from '../../timeline/time.ts';
import { notify, type Waitable } from '../../timeline/timeline.ts';
import type { GuestNode, World } from '../../world.ts';
import type { Call } from '../call.ts';
import { describeBase, type Description, type DescriptionBase, type Operations } from './description.ts';
import { O_RDONLY, O_RDWR, O_WRONLY, POLLHUP, READABLE, WRITABLE } from './flags.ts';
import { PIPE_MODE, readQueue, storeUnreadCount } from './pipe.ts';
import { createTermios, terminalControl } from './terminal.ts';

const INPUT_DELAY_NS = 100n * MICROSECOND;
const OUTPUT_CREDIT = { sizeBytes: 65536, unseenForNs: NEVER };
const TERMINAL_MODE = 0o020620;

export interface Terminal {
  /** Which of stdin, stdout and stderr are the terminal. */
  streams: number[];
  columns: number;
  rows: number;
}

/** A descriptor above 2 that Weft was given, as by `<(command)` or `3>file`. Guests see a pipe. */
export interface Inherited {
  fd: number;
  isInput: boolean;
}

export interface Inflow {
  queue: ByteQueue;
  hasEnded: boolean;
  arrived: Waitable;
  /** When the run should supply more. Nothing is read from the host until a guest shows interest. */
  wantedNs: bigint;
}

export interface Console {
  /** Whether the first node's streams are the user's own, as under `weft-exec`. */
  attached: boolean;
  terminal: Terminal | undefined;
  termios: Uint8Array;
  inherited: Inherited[];
  /** By descriptor: stdin, and the inherited inputs. */
  inflows: Map<number, Inflow>;
}

/** Not a standard stream: guests open it by its path. */
export const ASSERTION_STREAM = -1;

export interface Stream extends DescriptionBase {
  kind: 'stream' | 'terminal';
  node: GuestNode;
  /** Its descriptor in Weft's own process. */
  stream: number;
  inflow: Inflow | undefined;
}

export function createConsole(attached: boolean, terminal: Terminal | undefined, inherited: Inherited[] = []): Console {
  const inputs = [0, ...inherited.flatMap(({ fd, isInput }) => (isInput ? fd : []))];
  const inflows = new Map(
    inputs.map((fd) => [fd, { queue: createByteQueue(), hasEnded: false, arrived: { waiters: [] }, wantedNs: NEVER }]),
  );
  return { attached, terminal, termios: createTermios(), inherited, inflows };
}

export function openStream(world: World, node: GuestNode, stream: number): Description {
  const isTerminal = world.console.terminal?.streams.includes(stream);
  const inflow = world.console.inflows.get(stream);
  const base = describeBase(world, isTerminal ? O_RDWR : inflow ? O_RDONLY : O_WRONLY, inflow?.arrived);
  return { ...base, kind: isTerminal ? 'terminal' : 'stream', node, stream, inflow };
}

/** No bytes means the end of the input. */
export function receiveInput({ console, timeline }: World, fd: number, bytes: Uint8Array): void {
  const inflow = console.inflows.get(fd);
  if (!inflow) return;
  pushBytes(inflow.queue, bytes);
  inflow.hasEnded ||= bytes.length === 0;
  inflow.wantedNs = NEVER;
  notify(timeline, inflow.arrived);
}

function wantInputIfDrained({ timeline }: World, inflow: Inflow): void {
  const drained = inflow.queue.sizeBytes === 0 && !inflow.hasEnded;
  if (drained && inflow.wantedNs === NEVER) inflow.wantedNs = timeline.nowNs + INPUT_DELAY_NS;
}

/** A terminal's output can be read too, which gives what is typed. */
const inflowOf = ({ inflow }: Stream, { console }: World) => inflow ?? present(console.inflows.get(0), 'stdin');

export const streamOperations: Operations<Stream> = {
  mode: PIPE_MODE,
  link: (self) => `pipe:[${self.id}]`,
  explain: ({ stream }) => ['assertions', 'stdin', 'stdout', 'stderr'][stream + 1] ?? `descriptor ${stream}`,
  poll({ inflow }, world) {
    if (!inflow) return WRITABLE;
    wantInputIfDrained(world, inflow);
    return (inflow.queue.sizeBytes > 0 ? READABLE : 0) | (inflow.hasEnded ? POLLHUP : 0);
  },
  read(self, { world }, target) {
    const inflow = inflowOf(self, world);
    const count = readQueue(inflow.queue, target);
    wantInputIfDrained(world, inflow);
    return count > 0 || inflow.hasEnded || target.remaining === 0 ? count : -EAGAIN;
  },
  write({ stream, node }, { outside }, payload) {
    const bytes = payload.take(payload.remaining);
    if (stream === ASSERTION_STREAM) outside.assertions(node, bytes);
    else if (stream > 2) outside.passOn(stream, bytes);
    else outside.output(node, stream === 2 ? 2 : 1, bytes);
    return bytes.length;
  },
  ioctl: (self, call, request, address) => storeUnreadCount(call, request, address, inflowOf(self, call.world).queue),
  credit({ stream, inflow }, { schedule }) {
    // A write that may end the run or start a node is never posted, or the guest would have gone on past that.
    if (schedule.nodes.some(({ ready }) => ready?.log)) return undefined;
    const judged = stream === ASSERTION_STREAM || schedule.checks?.logs?.some(({ expect }) => expect === 'never');
    return inflow || judged ? undefined : OUTPUT_CREDIT;
  },
};

export const terminalOperations: Operations<Stream> = {
  ...streamOperations,
  mode: TERMINAL_MODE,
  link: () => '/dev/pts/0',
  ioctl: (self, call: Call, request, address) =>
    terminalControl(call, request, address) ?? streamOperations.ioctl!(self, call, request, address),
  // A person is watching, so output must not wait for the guest's next crossing.
  credit: undefined,
};
