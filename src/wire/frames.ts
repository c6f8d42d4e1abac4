// What crosses between a shim and the broker. Every field is a signed 64-bit word, and bytes follow their frame,
// padded to a word. The shim's structs are generated from this file.

export type Frame<Field extends string> = Record<Field | 'words', number>;

function frame<const Field extends string>(...fields: Field[]): Frame<Field> {
  const offsets = Object.fromEntries(fields.map((field, word) => [field, word]));
  return { ...offsets, words: fields.length } as Frame<Field>;
}

export const REASONS = {
  /** The last call waits for its result. Those before it were posted. */
  call: 1,
  /** The guest has reached its horizon, or the clock read that it was counting down to. */
  sync: 2,
  /** No thread can run before `idleUntilNs`. */
  idle: 3,
};

/** Calls that only the shim makes. */
export const SHIM_CALLS = {
  /** signal, code, address: the CPU raised a signal. Signal 0 means that no handler frame would fit. */
  fault: 1000,
  /** mask: a signal handler has returned. */
  restoreMask: 1001,
  /** exact, count: the broker has stopped a thread that makes no call, as it has `count` times in a row before. */
  park: 1002,
  /** pid: blocks until that vfork child has called exec or ended. */
  awaitVfork: 1003,
  /** The program is about to start. This and those below take no time by themselves, and leave no record. */
  start: 1004,
  /** A thread that was woken has done some work with no call to the broker, and wants a lock to hand it in. */
  job: 1005,
  /** cpuNs, calls: since it last said so, the thread has computed that long on the host. It has made so many calls. */
  computed: 1006,
  /** The thread has made as many calls as `stall` asked for. */
  stall: 1007,
  /** From the door, and only as far as the shim: the count of locks at `DOOR_LOCKS_ADDRESS` has run out. */
  lock: 1008,
};

/** The result that makes the shim run a call again, after a signal handler. */
export const RESTART = -512;

export const FRAMES = {
  request: frame('reason', 'nowNs', 'cpuNs', 'idleUntilNs', 'clockTicks', 'callCount'),
  /** Followed by `regionCount` regions. `assumed` is the result that a posted call has already returned. */
  call: frame('tid', 'number', 'nowNs', 'assumed', 'regionCount', 'arg0', 'arg1', 'arg2', 'arg3', 'arg4', 'arg5'),
  region: frame('address', 'lengthBytes'),
  /** Answers `fetch` or `fork`. */
  answer: frame('value'),
  /** In the place of an answer, from a probed guest that makes no call. Followed by its steps. */
  report: frame('quietNs', 'address'),
  /** A thread's state after one instruction. */
  step: frame('address', 'generalHash', 'otherHash'),
  /** The reply to a report: take so many steps, and then park or report again. */
  spinOrder: frame('steps', 'park'),
  /** Part of the `datagrams` command. A name is the first word of a `sockaddr_in`. */
  datagram: frame('name', 'lengthBytes'),
};

function command<const Field extends string>(...fields: Field[]) {
  return frame<Field | 'kind' | 'lengthBytes'>('kind', 'lengthBytes', ...fields);
}

/** A reply is any number of commands, and ends with `run`, `fetch` or `fork`. */
export const COMMANDS = {
  store: command('address'),
  /** `notBeforeNs` is 0 for a call that never blocked, whose thread just carries on. */
  complete: command('tid', 'result', 'notBeforeNs'),
  /** Followed by the siginfo. */
  signal: command('tid', 'handler', 'flags', 'restorer', 'savedMask'),
  endThread: command('tid'),
  /** Followed by a host path, or by nothing for anonymous memory. `replaces` only changes the file behind a mapping. */
  map: command('address', 'sizeBytes', 'protection', 'flags', 'offset', 'writable', 'replaces'),
  unmap: command('address', 'sizeBytes'),
  /** The first `helperCount` threads that it starts run as soon as they are woken. */
  start: command('pid', 'entry', 'stack', 'helperCount'),
  stall: command('tid', 'calls'),
  keys: command('entropyKey', 'threadKey'),
  clock: command('bootNs', 'baseNs', 'wallBaseNs', 'driftPartsPerMillion'),
  /** Until the next crossing: followed by what `read` would return, and `write` takes `creditBytes`. An idle socket has nothing more. */
  hint: command('fd', 'creditBytes', 'unseenForNs', 'isIdle'),
  /**
   * Until the next crossing, for an IPv4 UDP socket: followed by the names that `sendmsg` is sure to reach, a word each,
   * and then by every datagram that `recvmsg` would return before EAGAIN.
   */
  datagrams: command('fd', 'destinationCount', 'unseenForNs'),
  /** Until the next crossing: this epoll set has nothing to report once the hinted bytes have been read. */
  quiet: command('fd'),
  /**
   * `alone` lets the guest sleep without a crossing. A clock read is two ticks: one before it and one after. With
   * `echoesReads`, a posted read carries the bytes that the guest was given. `measures` asks for `computed` calls.
   */
  run: command('nowNs', 'horizonNs', 'alone', 'postBudget', 'clockCountdown', 'callCostNs', 'echoesReads', 'measures'),
  fetch: command('address', 'sizeBytes'),
  /** The child keeps only thread `tid`, which becomes `childPid`. With `tid` 0 it is an exact copy. */
  fork: command('tid', 'childPid'),
};

export type CommandName = keyof typeof COMMANDS;
export const COMMAND_KINDS = Object.fromEntries(Object.keys(COMMANDS).map((name, kind) => [name, kind + 1])) as Record<
  CommandName,
  number
>;
