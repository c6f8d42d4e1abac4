// Waits in the way that its argument names, for four seconds by its own clock, and prints how many it took by both.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static void on_timerfd(clockid_t clock, int flags, struct itimerspec when) {
  int fd = timerfd_create(clock, 0);
  timerfd_settime(fd, flags, &when, NULL);
  if (read(fd, &(uint64_t){0}, 8) < 0) printf("%s ", strerrorname_np(errno));
}

static void on_signal(struct itimerspec when) {
  timer_t timer;
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarm, NULL);
  timer_create(CLOCK_REALTIME, NULL, &timer);
  timer_settime(timer, TIMER_ABSTIME, &when, NULL);
  sigwaitinfo(&alarm, NULL);
}

int main(int count, char **words) {
  const char *way = words[count - 1];
  double monotonic = seconds(CLOCK_MONOTONIC), wall = seconds(CLOCK_REALTIME);
  struct itimerspec in_four = {.it_value = {4, 0}}, at_four = {0};
  clock_gettime(CLOCK_REALTIME, &at_four.it_value);
  at_four.it_value.tv_sec += 4;
  if (!strcmp(way, "sleep")) sleep(4);
  if (!strcmp(way, "poll")) poll(NULL, 0, 4000);
  if (!strcmp(way, "timerfd")) on_timerfd(CLOCK_REALTIME, 0, in_four);
  if (!strcmp(way, "sleep-until")) clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &at_four.it_value, NULL);
  if (!strcmp(way, "timerfd-until")) on_timerfd(CLOCK_REALTIME, TFD_TIMER_ABSTIME, at_four);
  if (!strcmp(way, "signal-at")) on_signal(at_four);
  if (!strcmp(way, "cancelled")) on_timerfd(CLOCK_REALTIME, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, at_four);
  printf("%.3f %.3f", seconds(CLOCK_MONOTONIC) - monotonic, seconds(CLOCK_REALTIME) - wall);
}
