export const AT_FDCWD = -100;
export const AT_SYMLINK_NOFOLLOW = 0x100;
export const AT_REMOVEDIR = 0x200;
export const AT_SYMLINK_FOLLOW = 0x400;
export const AT_EMPTY_PATH = 0x1000;

export const O_CREAT = 0o100;
export const O_EXCL = 0o200;
export const O_NOCTTY = 0o400;
export const O_TRUNC = 0o1000;
export const O_DSYNC = 0o10000;
/** It includes O_DSYNC. */
export const O_SYNC = 0o4010000;
export const O_LARGEFILE = 0o100000;
export const O_DIRECTORY = 0o200000;
export const O_NOFOLLOW = 0o400000;
/** Without the O_DIRECTORY that always comes with it. */
export const O_TMPFILE = 0o20000000;

export const S_IFMT = 0o170000;
export const TYPE_BITS = {
  fifo: 0o010000,
  device: 0o020000,
  directory: 0o040000,
  file: 0o100000,
  symlink: 0o120000,
  socket: 0o140000,
} as const;

export const R_OK = 4;
export const W_OK = 2;
export const X_OK = 1;

export const NAME_MAX = 255;
export const PATH_MAX = 4096;
/** As on ext4 with 4 KiB blocks. */
export const LARGEST_FILE_BYTES = 2 ** 44 - 4096;
