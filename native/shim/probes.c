// The broker probes a guest that has been quiet for a while. Only a park leaves a trace in the run.
#include "shim.h"

bool called_since_probe;
static long cpu_at_first_probe_ns;
static bool parks_after_steps;

long host_cpu_ns(void) {
  struct timespec time;
  HOST(clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * SECOND_NS + time.tv_nsec;
}

// The guest crosses at its next call, so that the broker can attend to the outside world.
void probed(bool in_guest_code) {
  grant.horizon_ns = 0;
  called_since_probe |= !in_guest_code;
}

static void park(bool exact) {
  // A spin that has ended may have made a store, which is news to other spins.
  long work_before_ns = note_work();
  long patience_ns = ask_broker(&(struct call){SHIM_CALL_PARK, {exact, current->parks++}});
  if (patience_ns > 0 && cpu_ns == work_before_ns && !current->signalled) await_another_thread(now_ns + patience_ns);
  cpu_at_first_probe_ns = host_cpu_ns();
  if (patience_ns > 0 && !current->signalled) report_steps(0);
}

void report_steps(long step_count) {
  if (step_count > 0 && parks_after_steps) return park(true);
  struct report_frame *report = (void *)(MAILBOX_ADDRESS + ANSWER_OFFSET);
  report->quiet_ns = host_cpu_ns() - cpu_at_first_probe_ns;
  report->address = instruction_pointer();
  send_message(ANSWER_OFFSET, sizeof *report + step_count * sizeof(struct step_frame));
  receive_message();
  const struct spin_order_frame *order = (void *)(MAILBOX_ADDRESS + REPLY_OFFSET);
  parks_after_steps = order->park;
  if (order->steps > 0) start_stepping(order->steps);
  else if (order->park) park(false);
}

void report_quiet(void) {
  if (!called_since_probe) return report_steps(0);
  called_since_probe = false;
  cpu_at_first_probe_ns = host_cpu_ns();
}
