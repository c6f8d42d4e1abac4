// The shapes that socket options come in.
import { EINVAL, ENOPROTOOPT, EPERM } from '../../base/errno.ts';
import type { Options } from '../../net/socket.ts';
import { type Call, fail } from '../call.ts';
import { int32 } from '../integers.ts';
import type { Socket } from './protocol.ts';

export interface Option {
  get?(socket: Socket, call: Call): Uint8Array;
  /** Returns 0 or a negated errno. */
  set?(socket: Socket, value: Buffer, call: Call): number;
}

/** Turns the integer that a guest gave into the one that is kept, or fails the call. */
export type Check = (value: number) => number;

export const flag: Check = (value) => Number(value !== 0);
export const anything: Check = (value) => value;

/** Where there is a `fallback`, -1 asks for it. */
export function within(low: number, high: number, fallback?: number): Check {
  return (value) => {
    if (value === -1 && fallback !== undefined) return fallback;
    return value < low || value > high ? fail(EINVAL) : value;
  };
}

export function sized(value: Buffer, sizeBytes: number): Buffer {
  return value.length < sizeBytes ? fail(EINVAL) : value;
}

export function readInteger(value: Buffer): number {
  return sized(value, 4).readInt32LE(0);
}

export function readOnly(read: (socket: Socket) => number): Option {
  return { get: (socket) => int32(read(socket)) };
}

/** An option that the model acts on. */
export function modelled(field: keyof Options, check: Check, changed?: (socket: Socket, call: Call) => void): Option {
  return {
    get: (socket) => int32(socket.options[field]),
    set(socket, value, call) {
      socket.options[field] = check(readInteger(value));
      changed?.(socket, call);
      return 0;
    },
  };
}

/** An option that reads back, and whose effect on Linux no guest could rely on seeing. */
export function inert(name: string, initial: number, check: Check): Option {
  return {
    get: (socket) => int32(socket.inertOptions[name] ?? initial),
    set(socket, value) {
      socket.inertOptions = { ...socket.inertOptions, [name]: check(readInteger(value)) };
      return 0;
    },
  };
}

export const inertFlag = (name: string, initial = 0) => inert(name, initial, flag);

export const refused = (errno: number, read?: Option['get']): Option => ({ get: read, set: () => -errno });

/** It reads as off, and only root may change that. */
export const privileged = refused(EPERM, () => int32(0));

/** It reads as Linux's default. Any other value would need behaviour that the model lacks, so that is named. */
export function unmodelled(name: string, initial: Uint8Array = int32(0)): Option {
  return {
    get: () => initial,
    set(_, value, call) {
      if (initial.length > 0 ? value.equals(initial.subarray(0, value.length)) : value.length === 0) return 0;
      call.outside.unsupported(`the socket option ${name}`);
      return -ENOPROTOOPT;
    },
  };
}

/** It asks for a control message with each datagram, which a stream never gets. */
export function forDatagrams(name: string): Option {
  const onStream = inertFlag(name);
  return {
    get: (socket, call) => onStream.get?.(socket, call) ?? int32(0),
    set: (socket, value, call) =>
      (socket.protocol === 'tcp' ? onStream : unmodelled(name)).set?.(socket, value, call) ?? 0,
  };
}

/** One that this kernel lacks, and that programs know how to do without. */
export const absent: Option = {};
