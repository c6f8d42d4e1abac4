// Virtual time inside one guest, and which of its threads runs. Every choice is a function of the key and the time,
// never of how often the guest has crossed to the broker.
#include "shim.h"

#define CALL_COST_NS 1000
#define LONGEST_SLICE_BITS 10
#define LONGEST_WAKE_DELAY_BITS 6
#define HELPER_SLICE_NS (4000 * CALL_COST_NS)

enum purpose { PICK, SLICE, WAKE_DELAY };

long now_ns, cpu_ns;
static long next_pick_ns = NEVER;
static struct thread *woken_helper;
// Threads that spin wait on this as on a futex.
static int has_spinners;

// Up to 2^bits calls, with each power of two as likely as the next.
static long draw_span_ns(long purpose, int bits) {
  unsigned long draw = draw_for_threads(purpose);
  return (1 + ((draw >> 32) & ((1L << draw % (bits + 1)) - 1))) * CALL_COST_NS;
}

static void switch_to(struct thread *thread) {
  struct thread *from = current;
  current = thread;
  resume_job();
  if (thread != from) switch_stacks(from, thread);
}

long note_work(void) {
  if (has_spinners) wake_futex((long)&has_spinners, THREAD_LIMIT, -1);
  has_spinners = false;
  return cpu_ns += CALL_COST_NS;
}

void await_another_thread(long deadline_ns) {
  has_spinners = true;
  wait_on_futex((long)&has_spinners, -1, deadline_ns);
}

void charge(void) {
  note_computing();
  now_ns += grant.call_cost_ns;
  note_work();
  if (now_ns >= grant.horizon_ns) cross(REASON_SYNC);
  // The broker may have ended this thread meanwhile.
  if (now_ns >= next_pick_ns || current->wake_ns == NEVER) run_next_thread();
}

long others_idle_until_ns(void) {
  long earliest_ns = NEVER;
  for (int i = 0; i < thread_count; i++)
    if (threads[i] != current) earliest_ns = MIN(earliest_ns, threads[i]->wake_ns);
  return earliest_ns;
}

void run_next_thread(void) {
  for (;;) {
    long runnable = 0, earliest_ns = NEVER;
    for (int i = 0; i < thread_count; i++) {
      if (threads[i]->wake_ns <= now_ns) runnable++;
      else earliest_ns = MIN(earliest_ns, threads[i]->wake_ns);
    }
    if (runnable == 0) {
      if (grant.alone && earliest_ns < grant.horizon_ns) now_ns = earliest_ns;
      else cross(REASON_IDLE);
      continue;
    }
    long skip = 0, slice_end_ns = NEVER;
    if (runnable > 1) {
      skip = draw_for_threads(PICK) % runnable;
      slice_end_ns = now_ns + draw_span_ns(SLICE, LONGEST_SLICE_BITS);
    }
    next_pick_ns = MIN(earliest_ns, slice_end_ns);
    for (int i = 0;; i++)
      if (threads[i]->wake_ns <= now_ns && skip-- == 0) return switch_to(threads[i]);
  }
}

void wake_at(struct thread *thread, long at_ns) {
  thread->wake_ns = at_ns;
  thread->wall_deadline_ns = 0;
  next_pick_ns = MIN(next_pick_ns, at_ns);
}

bool is_helper(const struct thread *thread) {
  for (int i = 1; i <= program.helper_count && i < thread_count; i++)
    if (threads[i] == thread) return true;
  return false;
}

void wake_from_futex(struct thread *thread) {
  thread->waiting = NOT_WAITING;
  if (!is_helper(thread))
    return wake_at(thread, now_ns + draw_span_ns(WAKE_DELAY + thread->tid, LONGEST_WAKE_DELAY_BITS));
  wake_at(woken_helper = thread, now_ns);
}

void run_woken_helper(void) {
  struct thread *helper = woken_helper;
  woken_helper = NULL;
  if (!helper || helper->wake_ns > now_ns) return;
  next_pick_ns = now_ns + HELPER_SLICE_NS;
  switch_to(helper);
}

// Returns whether another thread ended the wait, rather than the deadline or a signal.
bool wait_locally(int waiting, long deadline_ns) {
  struct thread *self = current;
  self->waiting = waiting;
  self->wake_ns = deadline_ns;
  run_next_thread();
  bool woken = self->waiting == NOT_WAITING;
  self->waiting = NOT_WAITING;
  self->wake_ns = self->wall_deadline_ns = 0;
  return woken;
}
