// Where things lie in a guest's address space and in the mailbox. The same on every host, whatever ASLR does,
// because the kernel's own mappings stay above all of these.
import { PAGE_BYTES } from '../base/pages.ts';

/** A hint to `mmap` is honoured below the arena. Everything else is placed in it, in sequence. */
export const ARENA_START = 0x4000_0000_0000;
export const ARENA_END = 0x5000_0000_0000;
export const SHARED_SEGMENTS_START = 0x5100_0000_0000;
export const PROGRAM_BASE = 0x5555_5555_4000;
export const BREAK_START = 0x5600_0000_0000;
export const INTERPRETER_BASE = 0x5800_0000_0000;
export const STACK_TOP = 0x5a00_0000_0000;
export const STACK_SIZE_BYTES = 8 << 20;
/** Guests may not map at or above this address. */
export const SHIM_BASE = 0x5c00_0000_0000;
export const MAILBOX_ADDRESS = 0x5c10_0000_0000;
/** One page that the broker shares with all of its guests, for waking them. */
export const SWITCHBOARD_ADDRESS = 0x5c18_0000_0000;
/** Holds the address of the shim's fast door, for the preloaded library. */
export const DOOR_POINTER_ADDRESS = 0x5c20_0000_0000;
/** How many more mutexes the guest may lock before the door tells the shim. */
export const DOOR_LOCKS_ADDRESS = DOOR_POINTER_ADDRESS + 8;
export const THREADS_ADDRESS = 0x5c30_0000_0000;
export const THREAD_LIMIT = 2048;

/** The mailbox has a header page and three areas: the guest's calls, the broker's commands, and fetched memory. */
export const AREA_BYTES = 1 << 20;
export const REQUEST_OFFSET = PAGE_BYTES;
export const REPLY_OFFSET = REQUEST_OFFSET + AREA_BYTES;
export const ANSWER_OFFSET = REPLY_OFFSET + AREA_BYTES;
export const MAILBOX_BYTES = ANSWER_OFFSET + AREA_BYTES;
export const HINT_LIMIT = 64;
export const STEP_LIMIT = 10_240;

/** Where guests see the preloaded library. */
export const DOOR_PATH = '/etc/weft-door.so';
