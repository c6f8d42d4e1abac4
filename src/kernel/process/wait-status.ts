// How a process ended or stopped, in the form that `wait4` reports.

/** Stands where the killing signal would. */
export const STOPPED = 0x7f;
export const CONTINUED = 0xffff;

export const exitedWith = (code: number) => (code & 0xff) << 8;

export const stoppedBy = (signal: number) => (signal << 8) | STOPPED;

/** 0 if the process exited by itself. */
export const killingSignal = (waitStatus: number) => waitStatus & 0x7f;

/** As a shell reports it. */
export const exitCode = (waitStatus: number) =>
  killingSignal(waitStatus) ? 128 + killingSignal(waitStatus) : waitStatus >> 8;
