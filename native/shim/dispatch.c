// Both doors lead here.
#include "shim.h"
#include <linux/sched.h>

static long store_zero(long address) { return address && guarded_copy((void *)address, &(int){0}, sizeof(int)); }

static long leave_to_broker(const struct call *call) {
  current->is_on_job = false;
  return refusal_of(call->number) ? -refusal_of(call->number) : ask_broker(call);
}

static long dispatch_timed(const struct call *call) {
  const long *args = call->args;
  long result;
  switch (call->number) {
  case SYS_read:
  case SYS_write:
  case SYS_writev:
  case SYS_sendmsg:
  case SYS_recvmsg:
  case SYS_recvfrom:
  case SYS_epoll_wait:
  case SYS_epoll_pwait:
    current->is_on_job = false;
    return answer_from_hints(call, &result) ? result : ask_broker(call);
  case SYS_clock_gettime:
  case SYS_clock_getres:
  case SYS_gettimeofday:
  case SYS_time:
  case SYS_nanosleep:
  case SYS_clock_nanosleep:
    return clock_call(call);
  case SYS_futex:
    return futex(call);
  case SYS_sched_yield:
    run_next_thread();
    return 0;
  case SYS_getpid:
    return current->pid;
  case SYS_gettid:
    return current->tid;
  case SYS_getcpu:
    return store_zero(args[0]) || store_zero(args[1]) ? -EFAULT : 0;
  case SYS_getrandom:
    return get_random((char *)args[0], args[1]);
  case SYS_clone:
    return clone_guest(args[0], args[1], (int *)args[2], (int *)args[3], args[4]);
  case SYS_fork:
    return clone_guest(SIGCHLD, 0, NULL, NULL, 0);
  case SYS_vfork:
    return clone_guest(CLONE_VM | CLONE_VFORK | SIGCHLD, 0, NULL, NULL, 0);
  case SYS_exit:
    return exit_thread(call);
  case SYS_set_tid_address:
    current->clear_tid = (int *)args[0];
    return current->tid;
  case SYS_sigaltstack:
    return set_alternate_stack((void *)args[0], (void *)args[1]);
  case SYS_arch_prctl:
    return set_thread_pointer(args[0], args[1]);
  // With one runner and no swap, these have nothing to do.
  case SYS_membarrier:
  case SYS_mlock:
  case SYS_mlock2:
  case SYS_munlock:
  case SYS_mlockall:
  case SYS_munlockall:
    return 0;
  default:
    return leave_to_broker(call);
  }
}

long dispatch(const struct call *call) {
  long number = call->number;
  called_since_probe = true;
  current->parks = 0;
  if (number == SYS_mmap || number == SYS_munmap || number == SYS_mremap || number == SYS_madvise ||
      number == SYS_brk || number == SYS_mprotect)
    return memory_call(call);
  if (number == SHIM_CALL_LOCK) return count_locks();
  if ((unsigned long)number >= SHIM_CALL_FAULT) return -ENOSYS;
  charge();
  // The broker has already changed the signal mask for the handler, so the handler runs before the call does.
  return current->signalled ? RESTART : dispatch_timed(call);
}
