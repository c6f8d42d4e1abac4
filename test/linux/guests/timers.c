#include "cases.h"
#include <sys/timerfd.h>

CASE(clocks_agree_with_each_other) {
  struct timeval coarse;
  struct timespec standard;
  time_t seconds = time(NULL);
  gettimeofday(&coarse, NULL);
  timespec_get(&standard, TIME_UTC);
  SHOW(labs(coarse.tv_sec - seconds) < 60);
  SHOW(labs(standard.tv_sec - seconds) < 60);
  SHOW(labs(now_ns(CLOCK_REALTIME_COARSE) / 1000000000 - seconds) < 60);
}

CASE(every_clock_can_be_read_and_never_goes_back) {
  for (clockid_t clock = CLOCK_MONOTONIC; clock <= CLOCK_BOOTTIME; clock++) {
    int64_t before_ns = now_ns(clock);
    SHOW(now_ns(clock) >= before_ns);
    SHOW(clock_getres(clock, &(struct timespec){0}));
  }
  SHOW(clock_gettime(99, &(struct timespec){0}));
}

CASE(a_sleep_lasts_at_least_as_long_as_asked) {
  int64_t before_ns = now_ns(CLOCK_MONOTONIC);
  SHOW(nanosleep(&(struct timespec){0, 5 * MILLISECOND_NS}, NULL));
  SHOW(now_ns(CLOCK_MONOTONIC) - before_ns >= 5 * MILLISECOND_NS);
  SHOW(nanosleep(&(struct timespec){0, 1000000000}, NULL));
  SHOW(nanosleep(&(struct timespec){-1, 0}, NULL));
}

CASE(an_absolute_sleep_ends_at_its_deadline) {
  for (clockid_t clock = CLOCK_REALTIME; clock <= CLOCK_MONOTONIC; clock++) {
    int64_t deadline_ns = now_ns(clock) + 5 * MILLISECOND_NS;
    struct timespec deadline = as_timespec(deadline_ns);
    SHOW(clock_nanosleep(clock, TIMER_ABSTIME, &deadline, NULL));
    int64_t late_ns = now_ns(clock) - deadline_ns;
    SHOW(late_ns >= 0 && late_ns < 60000 * MILLISECOND_NS);
    SHOW(clock_nanosleep(clock, TIMER_ABSTIME, &(struct timespec){0, 1}, NULL));
  }
}

CASE(the_longest_sleep_does_not_overflow) {
  keep_interrupting(note_signal, 0);
  SHOW(nanosleep(&(struct timespec){INT64_MAX, 999999999}, NULL));
  SHOW(ppoll(NULL, 0, &(struct timespec){INT64_MAX, 0}, NULL));
}

CASE(sleeping_uses_no_cpu_time) {
  int64_t before_ns = now_ns(CLOCK_PROCESS_CPUTIME_ID);
  sleep_ms(200);
  SHOW(now_ns(CLOCK_PROCESS_CPUTIME_ID) - before_ns < 100 * MILLISECOND_NS);
}

CASE(a_loop_that_reads_the_clock_sees_a_timer_fire) {
  keep_interrupting(note_signal, 0);
  while (handled < 2) now_ns(CLOCK_MONOTONIC);
  SHOW(last_signal.si_signo);
}

CASE(an_alarm_reports_what_was_left_and_is_not_inherited) {
  SHOW(alarm(1000));
  show_end(IN_CHILD(SHOW(alarm(0))));
  struct itimerval left;
  getitimer(ITIMER_REAL, &left);
  SHOW(left.it_value.tv_sec > 900);
  SHOW(alarm(0) > 900);
  SHOW(alarm(0));
}

CASE(an_unhandled_alarm_kills) { ualarm(1000, 0), pause(); }

CASE(a_posix_timer_carries_its_value_and_counts_overruns) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1, .sigev_value = {17}};
  mask(SIG_BLOCK, SIGUSR1);
  SHOW(timer_create(CLOCK_MONOTONIC, &event, &timer));
  SHOW(timer_settime(timer, 0, &(struct itimerspec){{0, MILLISECOND_NS}, {0, MILLISECOND_NS}}, NULL));
  sleep_ms(10);
  sigset_t set = set_of(SIGUSR1);
  siginfo_t info;
  SHOW(sigwaitinfo(&set, &info));
  SHOW(info.si_code);
  SHOW(info.si_value.sival_int);
  SHOW(timer_getoverrun(timer) >= 5);
  struct itimerspec left;
  SHOW(timer_gettime(timer, &left));
  SHOW(left.it_interval.tv_nsec);
  SHOW(timer_delete(timer));
  SHOW(timer_gettime(timer, &left));
}

static void announce(union sigval writer) { put_byte(writer.sival_int); }

CASE(a_posix_timer_can_start_a_thread) {
  Pipe fired = open_pipe(0);
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value = {fired.writer}};
  event.sigev_notify_function = announce;
  SHOW(timer_create(CLOCK_REALTIME, &event, &timer));
  timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){.it_value = ms_from_now(CLOCK_REALTIME, 2)}, NULL);
  SHOW(get_byte(fired.reader));
}

CASE(a_timerfd_counts_expirations) {
  int fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
  uint64_t count;
  SHOW(read(fd, &count, 8));
  timerfd_settime(fd, 0, &(struct itimerspec){{0, MILLISECOND_NS}, {0, MILLISECOND_NS}}, NULL);
  sleep_ms(10);
  SHOW(poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1));
  SHOW(read(fd, &count, 4));
  SHOW(read(fd, &count, 8));
  SHOW(count >= 10);
  struct itimerspec old;
  SHOW(timerfd_settime(fd, 0, &(struct itimerspec){0}, &old));
  SHOW(old.it_interval.tv_nsec);
  SHOW(poll(&(struct pollfd){fd, POLLIN, 0}, 1, 3));
}

CASE(a_timerfd_honours_absolute_deadlines) {
  int fd = timerfd_create(CLOCK_REALTIME, 0);
  uint64_t count;
  timerfd_settime(fd, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = ms_from_now(CLOCK_REALTIME, 2)}, NULL);
  SHOW(read(fd, &count, 8));
  SHOW(count);
  timerfd_settime(fd, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = {1, 0}}, NULL);
  SHOW(read(fd, &count, 8));
  SHOW(timerfd_create(99, 0));
}
