// The standard streams that a node starts with. They look like pipes, or like a terminal where the user's are one.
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

export interface Console {
  /** Whether the first node's streams are the user's own, as under `weft-exec`. */
  attached: boolean;
  terminal: Terminal | undefined;
  termios: Uint8Array;
  input: ByteQueue;
  inputEnded: boolean;
  inputArrived: Waitable;
  /** When the run should supply more input. Nothing is read from the host until a guest shows interest. */
  inputWantedNs: bigint;
}

/** Not a standard stream: guests open it by its path. */
export const ASSERTION_STREAM = 3;
type StreamNumber = 0 | 1 | 2 | typeof ASSERTION_STREAM;

export interface Stream extends DescriptionBase {
  kind: 'stream' | 'terminal';
  node: GuestNode;
  stream: StreamNumber;
}

export function createConsole(attached: boolean, terminal: Terminal | undefined): Console {
  const input = { input: createByteQueue(), inputEnded: false, inputArrived: { waiters: [] }, inputWantedNs: NEVER };
  return { attached, terminal, termios: createTermios(), ...input };
}

export function openStream(world: World, node: GuestNode, stream: StreamNumber): Description {
  const isTerminal = world.console.terminal?.streams.includes(stream);
  const flags = isTerminal ? O_RDWR : stream === 0 ? O_RDONLY : O_WRONLY;
  const base = describeBase(world, flags, stream === 0 ? world.console.inputArrived : undefined);
  return { ...base, kind: isTerminal ? 'terminal' : 'stream', node, stream };
}

/** No bytes means the end of the input. */
export function receiveInput({ console, timeline }: World, bytes: Uint8Array): void {
  pushBytes(console.input, bytes);
  console.inputEnded ||= bytes.length === 0;
  console.inputWantedNs = NEVER;
  notify(timeline, console.inputArrived);
}

function wantInputIfDrained({ console, timeline }: World): void {
  const drained = console.input.sizeBytes === 0 && !console.inputEnded;
  if (drained && console.inputWantedNs === NEVER) console.inputWantedNs = timeline.nowNs + INPUT_DELAY_NS;
}

export const streamOperations: Operations<Stream> = {
  mode: PIPE_MODE,
  link: (self) => `pipe:[${self.id}]`,
  explain: (self) => ['stdin', 'stdout', 'stderr', 'assertions'][self.stream]!,
  poll(self, world) {
    if (self.stream !== 0) return WRITABLE;
    wantInputIfDrained(world);
    return (world.console.input.sizeBytes > 0 ? READABLE : 0) | (world.console.inputEnded ? POLLHUP : 0);
  },
  read(_, { world }, target) {
    const count = readQueue(world.console.input, target);
    wantInputIfDrained(world);
    return count > 0 || world.console.inputEnded || target.remaining === 0 ? count : -EAGAIN;
  },
  write(self, call, payload) {
    const bytes = payload.take(payload.remaining);
    if (self.stream === ASSERTION_STREAM) call.outside.assertions(self.node, bytes);
    else call.outside.output(self.node, self.stream || 1, bytes);
    return bytes.length;
  },
  ioctl: (_, call, request, address) => storeUnreadCount(call, request, address, call.world.console.input),
  credit({ stream }, { schedule }) {
    // A write that may end the run is never posted, or the guest would have gone on past that end.
    const judged = stream === ASSERTION_STREAM || schedule.checks?.logs?.some(({ expect }) => expect === 'never');
    return stream === 0 || judged ? undefined : OUTPUT_CREDIT;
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
