// Futexes between one guest's threads. Those in shared memory are the broker's.
#include "shim.h"
#include <linux/futex.h>

static long tickets;

static struct thread *oldest_waiter(long address, long bits) {
  struct thread *oldest = NULL;
  for (int i = 0; i < thread_count; i++) {
    struct thread *thread = threads[i];
    bool matches = thread->waiting == ON_FUTEX && thread->futex_address == address && thread->futex_bits & bits;
    if (matches && (!oldest || thread->futex_ticket < oldest->futex_ticket)) oldest = thread;
  }
  return oldest;
}

long wake_futex(long address, long count, long bits) {
  long woken = 0;
  for (struct thread *waiter; woken < count && (waiter = oldest_waiter(address, bits)); woken++)
    wake_from_futex(waiter);
  return woken;
}

static long requeue(long address, long wake_count, long move_count, long destination) {
  long woken = wake_futex(address, wake_count, FUTEX_BITSET_MATCH_ANY), moved = 0;
  for (struct thread *waiter;
       moved < MIN(move_count, thread_count) && (waiter = oldest_waiter(address, FUTEX_BITSET_MATCH_ANY)); moved++) {
    waiter->futex_address = destination;
    waiter->futex_ticket = tickets++;
  }
  run_woken_helper();
  return woken + moved;
}

static long compare(long address, int expected) {
  int value;
  return guarded_copy(&value, (void *)address, sizeof value) ? -EFAULT : value == expected ? 0 : -EAGAIN;
}

long wait_on_futex(long address, long bits, long deadline_ns) {
  current->futex_address = address;
  current->futex_bits = bits;
  current->futex_ticket = tickets++;
  if (wait_locally(ON_FUTEX, deadline_ns)) return 0;
  if (!current->signalled) return -ETIMEDOUT;
  return deadline_ns == NEVER && current->signal.flags & SA_RESTART ? RESTART : -EINTR;
}

long futex(const struct call *call) {
  long address = call->args[0];
  int flags = call->args[1], value = call->args[2], operation = flags & FUTEX_CMD_MASK;
  bool by_bits = operation == FUTEX_WAIT_BITSET || operation == FUTEX_WAKE_BITSET;
  long bits = by_bits ? (unsigned)call->args[5] : FUTEX_BITSET_MATCH_ANY, result;
  bool between_processes = !(flags & FUTEX_PRIVATE_FLAG) && is_shared(address);
  if (address % 4 || !bits) return -EINVAL;

  switch (operation) {
  case FUTEX_WAIT:
  case FUTEX_WAIT_BITSET: {
    long deadline_ns = NEVER;
    int clock = flags & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    if ((result = compare(address, value))) return result;
    if (call->args[3] && (result = load_deadline(&deadline_ns, (void *)call->args[3], clock, by_bits))) return result;
    if (!between_processes) {
      // A condition variable waits by bits, and a contended mutex does not.
      if (!(result = wait_on_futex(address, bits, deadline_ns)) && by_bits) begin_job();
      return result;
    }
    current->wall_deadline_ns = 0;
    return ask_broker(&(struct call){SYS_futex, {address, FUTEX_WAIT, 0, deadline_ns}});
  }
  case FUTEX_CMP_REQUEUE:
    if ((result = compare(address, call->args[5]))) return result;
    __attribute__((fallthrough));
  case FUTEX_REQUEUE:
    if (!between_processes && !is_shared(call->args[4]))
      return requeue(address, value, (int)call->args[3], call->args[4]);
    // Waking the threads that were to be moved is a spurious wake-up, which every waiter must expect.
    value = call->args[3] ? THREAD_LIMIT : value;
    __attribute__((fallthrough));
  case FUTEX_WAKE:
  case FUTEX_WAKE_BITSET:
    if (between_processes) return ask_broker(&(struct call){SYS_futex, {address, FUTEX_WAKE, value}});
    result = wake_futex(address, value > 0 ? value : 1, bits);
    run_woken_helper();
    return result;
  default:
    return ask_broker(call);
  }
}
