// Clock reads and sleeps, which cross to the broker only at the horizon.
#include "shim.h"
#include <sys/time.h>

static struct clock_command node_clock;
long clock_ticks;

#define MILLION 1000000

// These two match `src/clock/clock.ts`, in steps that fit 64 bits.
static long to_node_span(long span_ns) {
  long drift = node_clock.drift_parts_per_million;
  return drift ? span_ns + span_ns / MILLION * drift + span_ns % MILLION * drift / MILLION : span_ns;
}

static long to_timeline_span(long span_ns) {
  long rate = MILLION + node_clock.drift_parts_per_million;
  if (rate == MILLION) return span_ns;
  if (span_ns / rate >= NEVER / MILLION / 2) return NEVER;
  return (span_ns + 2) / rate * MILLION + (span_ns + 2) % rate * MILLION / rate + 1;
}

long monotonic_ns(void) { return node_clock.base_ns - node_clock.boot_ns + to_node_span(now_ns - node_clock.base_ns); }

static long wall_ns(void) { return node_clock.wall_base_ns + to_node_span(now_ns - node_clock.base_ns); }

static bool is_wall(int clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}
static bool is_known(int clock) { return clock <= CLOCK_BOOTTIME || clock == CLOCK_TAI; }

static long read_clock(int clock) {
  if (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) return cpu_ns;
  return is_wall(clock) ? wall_ns() : monotonic_ns();
}

long from_now(long delay_ns) {
  if (delay_ns <= 0) return now_ns;
  long span_ns = to_timeline_span(delay_ns);
  return span_ns > NEVER - now_ns ? NEVER : now_ns + span_ns;
}

// A wait follows the clock's rate, and one for a wall-clock time also its steps.
void set_clock(const struct clock_command *command) {
  struct clock_command before = node_clock;
  now_ns = now_ns > command->base_ns ? now_ns : command->base_ns;
  for (int i = 0; i < thread_count && before.kind; i++) {
    struct thread *thread = threads[i];
    long wall_deadline_ns = thread->wall_deadline_ns, span_ns = thread->wake_ns - command->base_ns;
    bool waits = (thread->waiting == ASLEEP || thread->waiting == ON_FUTEX) && span_ns > 0 && span_ns < NEVER / 4;
    node_clock = before;
    long left_ns = waits ? to_node_span(span_ns) : 0;
    node_clock = *command;
    if (wall_deadline_ns) wake_at(thread, from_now(wall_deadline_ns - wall_ns()));
    else if (waits && before.drift_parts_per_million != command->drift_parts_per_million)
      wake_at(thread, MIN(NEVER / 2, to_timeline_span(left_ns)) + command->base_ns);
    thread->wall_deadline_ns = wall_deadline_ns;
  }
  node_clock = *command;
}

long load_deadline(long *deadline_ns, const struct timespec *pointer, int clock, bool absolute) {
  struct timespec time;
  if (guarded_copy(&time, pointer, sizeof time)) return -EFAULT;
  if (time.tv_sec < 0 || (unsigned long)time.tv_nsec >= SECOND_NS) return -EINVAL;
  if (time.tv_sec >= NEVER / SECOND_NS - 1) return *deadline_ns = NEVER, 0;
  long time_ns = time.tv_sec * SECOND_NS + time.tv_nsec;
  if (absolute && is_wall(clock)) current->wall_deadline_ns = time_ns;
  *deadline_ns = from_now(absolute ? time_ns - read_clock(clock) : time_ns);
  return 0;
}

static long store_time(long address, long time_ns, long unit_ns) {
  long time[] = {time_ns / SECOND_NS, time_ns % SECOND_NS / unit_ns};
  return guarded_copy((void *)address, time, sizeof time) ? -EFAULT : 0;
}

static long sleep_for(int clock, bool absolute, long request, long remaining) {
  long deadline_ns, error = is_known(clock) ? load_deadline(&deadline_ns, (void *)request, clock, absolute) : -EINVAL;
  if (error) return error;
  wait_locally(ASLEEP, deadline_ns);
  if (!current->signalled || now_ns >= deadline_ns) return 0;
  return (remaining && !absolute ? store_time(remaining, to_node_span(MIN(deadline_ns - now_ns, NEVER / 2)), 1) : 0)
             ?: -EINTR;
}

// A fault can be anchored just before or just after any clock read.
static void tick(void) {
  if (++clock_ticks != grant.clock_countdown) return;
  cross(REASON_SYNC);
  if (current->wake_ns == NEVER) run_next_thread();
}

static long observe(int clock) {
  tick();
  long time_ns = read_clock(clock);
  tick();
  return time_ns;
}

long clock_call(const struct call *call) {
  const long *args = call->args;
  switch (call->number) {
  case SYS_clock_gettime:
    return is_known(args[0]) ? store_time(args[1], observe(args[0]), 1) : -EINVAL;
  case SYS_clock_getres:
    return !is_known(args[0]) ? -EINVAL : args[1] ? store_time(args[1], 1, 1) : 0;
  case SYS_gettimeofday:
    if (args[1] && guarded_copy((void *)args[1], &(struct timezone){0}, sizeof(struct timezone))) return -EFAULT;
    return args[0] ? store_time(args[0], observe(CLOCK_REALTIME), 1000) : 0;
  case SYS_time: {
    long seconds = observe(CLOCK_REALTIME) / SECOND_NS;
    return args[0] && guarded_copy((void *)args[0], &seconds, sizeof seconds) ? -EFAULT : seconds;
  }
  case SYS_nanosleep:
    return sleep_for(CLOCK_MONOTONIC, false, args[0], args[1]);
  default:
    return sleep_for(args[0], args[1] & TIMER_ABSTIME, args[2], args[3]);
  }
}
