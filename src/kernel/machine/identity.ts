// The machine that every guest sees, whatever the host is.
export const GUEST_UID = 1000;
export const GUEST_GID = 1000;
export const GUEST_USER = 'weft';

export const CPU_COUNT = 4;
export const CPU_MHZ = 2400;
export const MEMORY_TOTAL_BYTES = 8 * 2 ** 30;
export const MEMORY_FREE_BYTES = 6 * 2 ** 30;

/** What every process is said to occupy. The real figures depend on the host's paging. */
export const RESIDENT_BYTES = 64 * 2 ** 20;
export const VIRTUAL_BYTES = 2 ** 30;

export const KERNEL_RELEASE = '6.1.0-weft';
export const KERNEL_VERSION = '#1 SMP PREEMPT_DYNAMIC';
export const ARCHITECTURE = 'x86_64';
