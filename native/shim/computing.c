// What a thread does between its calls: how long it computes, where a job ends, and loops that only take locks.
#include "shim.h"

// Shorter gaps are mostly the cost of the calls around them.
#define LEAST_GAP_NS 30000
#define REPORTED_NS 2000000
#define LOCKS_PER_LOOK 4096
#define LOCK_COST_NS 100

static long *const locks_left = (void *)DOOR_LOCKS_ADDRESS;
static long last_host_ns;

static void measure(void) {
  long gap_ns = -last_host_ns;
  gap_ns += last_host_ns = host_cpu_ns();
  if (gap_ns < LEAST_GAP_NS || is_helper(current) || (current->computed_ns += gap_ns) < REPORTED_NS) return;
  ask_broker(&(struct call){SHIM_CALL_COMPUTED, {current->computed_ns, current->calls}});
  current->computed_ns = 0;
}

void note_computing(void) {
  if (grant.measures) measure();
  if (++current->calls == current->stall_at_calls) ask_broker(&(struct call){SHIM_CALL_STALL, {0}});
}

void begin_job(void) {
  current->is_on_job = current != threads[0] && !is_helper(current);
  resume_job();
}

// A loop that polls under a lock makes no call, but it counts the same locks on every host.
long count_locks(void) {
  struct thread *self = current;
  if (self->is_on_job) {
    self->is_on_job = false;
    charge();
    ask_broker(&(struct call){SHIM_CALL_JOB, {0}});
  } else if (self->calls == self->calls_at_last_lock && !self->signalled) {
    wait_locally(ASLEEP, now_ns + LOCKS_PER_LOOK * LOCK_COST_NS);
  }
  self->calls_at_last_lock = self->calls;
  *locks_left = LOCKS_PER_LOOK;
  return 0;
}

void resume_job(void) {
  if (current->is_on_job) *locks_left = 0;
}
