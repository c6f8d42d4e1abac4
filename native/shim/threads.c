// A guest's threads are green: records that take turns on the process's one kernel thread.
#include "shim.h"
#include <linux/futex.h>
#include <linux/sched.h>
#include <sys/mman.h>

// A record and, above it, the stack that the shim uses on the thread's behalf.
#define SLOT_BYTES 65536

struct thread *current;
// The living come first, oldest first. Records past them wait to be used again.
struct thread *threads[THREAD_LIMIT];
int thread_count;
static int slot_count;

struct thread *create_thread(int tid, int pid) {
  if (thread_count == slot_count) {
    long slot = HOST(mmap, THREADS_ADDRESS + slot_count * SLOT_BYTES, SLOT_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    if (FAILED(slot)) die("the host has no memory for another thread");
    threads[slot_count++] = (void *)slot;
  }
  struct thread *thread = threads[thread_count++];
  memset(thread, 0, offsetof(struct thread, frame));
  thread->stack_top = (char *)thread + SLOT_BYTES;
  thread->tid = tid;
  thread->pid = pid;
  return thread;
}

struct thread *find_thread(long tid) {
  for (int i = 0; i < thread_count; i++)
    if (threads[i]->tid == tid) return threads[i];
  die("the broker named an unknown thread");
}

void end_thread(struct thread *thread) {
  int i = 0;
  while (threads[i] != thread) i++;
  for (thread_count--; i < thread_count; i++) threads[i] = threads[i + 1];
  threads[thread_count] = thread;
  thread->wake_ns = NEVER;
}

void keep_only_current_thread(int pid) {
  for (int i = thread_count - 1; i >= 0; i--)
    if (threads[i] != current) end_thread(threads[i]);
  current->tid = current->pid = pid;
  cpu_ns = 0;
}

// A vfork child is one more thread here until it execs or exits, though the broker counts it as a process.
static long clone_in_this_memory(const struct call *call, int *parent_tid, int *child_tid, long tls) {
  long flags = call->args[0];
  if (thread_count == THREAD_LIMIT) return -EAGAIN;
  int tid = ask_broker(call);
  if (tid < 0) return tid;
  struct thread *child = create_thread(tid, flags & CLONE_THREAD ? current->pid : tid);
  copy_registers(child, call->args[1], flags & CLONE_SETTLS ? tls : 0);
  if (flags & CLONE_PARENT_SETTID) guarded_copy(parent_tid, &tid, sizeof tid);
  if (flags & CLONE_CHILD_SETTID) guarded_copy(child_tid, &tid, sizeof tid);
  if (flags & CLONE_CHILD_CLEARTID) child->clear_tid = child_tid;
  wake_from_futex(child);
  if (flags & CLONE_VFORK) ask_broker(&(struct call){SHIM_CALL_AWAIT_VFORK, {tid}});
  else run_woken_helper();
  return tid;
}

long clone_guest(long flags, long stack, int *parent_tid, int *child_tid, long tls) {
  struct call call = {SYS_clone, {flags, stack}};
  if (flags & CLONE_VM) return clone_in_this_memory(&call, parent_tid, child_tid, tls);
  int pid = ask_broker(&call);
  if (pid == 0 && flags & CLONE_CHILD_SETTID) guarded_copy(child_tid, &current->tid, sizeof pid);
  if (pid > 0 && flags & CLONE_PARENT_SETTID) guarded_copy(parent_tid, &pid, sizeof pid);
  return pid;
}

long exit_thread(const struct call *call) {
  int zero = 0;
  if (current->clear_tid && !guarded_copy(current->clear_tid, &zero, sizeof zero))
    wake_futex((long)current->clear_tid, 1, FUTEX_BITSET_MATCH_ANY);
  return ask_broker(call);
}

bool on_alternate_stack(long address) {
  return (unsigned long)(address - (long)current->alternate_stack.ss_sp - 1) < current->alternate_stack.ss_size;
}

long set_alternate_stack(const stack_t *next, stack_t *previous) {
  stack_t before = current->alternate_stack, wanted;
  before.ss_flags = !before.ss_size ? SS_DISABLE : on_alternate_stack(stack_pointer()) ? SS_ONSTACK : 0;
  if (next) {
    if (guarded_copy(&wanted, next, sizeof wanted)) return -EFAULT;
    if (before.ss_flags == SS_ONSTACK) return -EPERM;
    if (wanted.ss_flags & SS_DISABLE) wanted = (stack_t){0};
    else if (wanted.ss_size < 2048) return -ENOMEM;
    current->alternate_stack = wanted;
  }
  return previous && guarded_copy(previous, &before, sizeof before) ? -EFAULT : 0;
}
