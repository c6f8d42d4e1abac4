// Preloaded into every dynamic guest. It takes the hot libc calls to the shim by a plain call, which saves a trap.
// It also counts locks, which lets the shim stop a thread where it makes no call.
#include "wire.h"
#include <errno.h>
#include <sys/syscall.h>

#define OPEN_AT_CWD -100
#define NO_FOLLOW 0x100
#define CANCEL_ASYNCHRONOUS 1

// Its header would also declare the functions that are redefined below.
int pthread_setcanceltype(int type, int *previous);

static inline long with_errno(long result) {
  if ((unsigned long)result <= -4096UL) return result;
  errno = -result;
  return -1;
}

#define ENTER(instruction)                                                                                             \
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;                                    \
  __asm__ volatile(instruction                                                                                         \
                   : "+a"(number)                                                                                      \
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9), "b"(DOOR_POINTER_ADDRESS)                     \
                   : "rcx", "r11", "memory", "cc");                                                                    \
  return with_errno(number)

static inline long door(long number, long a, long b, long c, long d, long e, long f) { ENTER("call *(%%rbx)"); }
static inline long trap(long number, long a, long b, long c, long d, long e, long f) { ENTER("syscall"); }

// For calls that can block for ever. As in glibc, pthread_cancel interrupts a thread only while it allows that.
static inline long cancellable_door(long number, long a, long b, long c, long d, long e, long f) {
  int type;
  pthread_setcanceltype(CANCEL_ASYNCHRONOUS, &type);
  long result = door(number, a, b, c, d, e, f);
  pthread_setcanceltype(type, &type);
  return result;
}

#define WRAP(name, ...) WRAP_PADDED(door, name, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define WRAP_BLOCKING(name, ...) WRAP_PADDED(cancellable_door, name, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define WRAP_PADDED(enter, name, number, x0, x1, x2, x3, x4, x5, ...)                                                  \
  long name(long a, long b, long c, long d, long e, long f) {                                                          \
    (void)a, (void)b, (void)c, (void)d, (void)e, (void)f;                                                              \
    return enter(SYS_##number, x0, x1, x2, x3, x4, x5);                                                                \
  }

WRAP(clock_gettime, clock_gettime, a, b)
WRAP(gettimeofday, gettimeofday, a, b)
WRAP(time, time, a)
WRAP(getpid, getpid)
WRAP(sched_yield, sched_yield)
WRAP(getrandom, getrandom, a, b, c)
WRAP_BLOCKING(read, read, a, b, c)
WRAP_BLOCKING(write, write, a, b, c)
WRAP_BLOCKING(readv, readv, a, b, (int)c)
WRAP_BLOCKING(writev, writev, a, b, (int)c)
WRAP(pread, pread64, a, b, c, d)
WRAP(pread64, pread64, a, b, c, d)
WRAP(pwrite, pwrite64, a, b, c, d)
WRAP(pwrite64, pwrite64, a, b, c, d)
WRAP(open, openat, OPEN_AT_CWD, a, b, c)
WRAP(open64, openat, OPEN_AT_CWD, a, b, c)
WRAP(close, close, a)
WRAP(stat64, newfstatat, OPEN_AT_CWD, a, b)
WRAP(lstat64, newfstatat, OPEN_AT_CWD, a, b, NO_FOLLOW)
WRAP(fstat64, fstat, a, b)
WRAP(unlink, unlink, a)
WRAP(fsync, fsync, a)
WRAP(fdatasync, fdatasync, a)
WRAP_BLOCKING(send, sendto, a, b, c, d)
WRAP_BLOCKING(recv, recvfrom, a, b, c, d)
WRAP_BLOCKING(sendto, sendto, a, b, c, d, e, (unsigned)f)
WRAP_BLOCKING(recvfrom, recvfrom, a, b, c, d, e, f)
WRAP_BLOCKING(sendmsg, sendmsg, a, b, c)
WRAP_BLOCKING(recvmsg, recvmsg, a, b, c)
WRAP_BLOCKING(sendmmsg, sendmmsg, a, b, c, d)
WRAP_BLOCKING(recvmmsg, recvmmsg, a, b, c, d, e)
WRAP_BLOCKING(accept4, accept4, a, b, c, d)
WRAP(epoll_ctl, epoll_ctl, a, b, c, d)
WRAP_BLOCKING(epoll_wait, epoll_wait, a, b, c, d)
WRAP_BLOCKING(epoll_pwait, epoll_pwait, a, b, c, d, e, 8)
WRAP(mmap, mmap, a, b, (int)c, d, e, f)
WRAP(mmap64, mmap, a, b, (int)c, d, e, f)
WRAP(munmap, munmap, a, b)
WRAP(mprotect, mprotect, a, b, (int)c)
WRAP(madvise, madvise, a, b, c)

long syscall(long number, long a, long b, long c, long d, long e, long f) {
  // These need the registers that only a trap saves.
  if (number == SYS_clone || number == SYS_fork || number == SYS_vfork || number == SYS_rt_sigreturn ||
      number == SYS_sigaltstack)
    return trap(number, a, b, c, d, e, f);
  return door(number, a, b, c, d, e, f);
}

// Before glibc 2.34, a program without libpthread lacks it, and has no threads to lock out.
int lock_mutex(void *mutex) __attribute__((weak));
__asm__(".symver lock_mutex, __pthread_mutex_lock@GLIBC_2.2.5");

int pthread_mutex_lock(void *mutex) {
  if (--*(long *)DOOR_LOCKS_ADDRESS < 0) door(SHIM_CALL_LOCK, 0, 0, 0, 0, 0, 0);
  return lock_mutex ? lock_mutex(mutex) : 0;
}

// std::random_device prefers the CPU's own generator, which cannot be trapped.
unsigned random_device_value(void) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device_value(void) {
  unsigned value;
  door(SYS_getrandom, (long)&value, sizeof value, 0, 0, 0, 0);
  return value;
}
