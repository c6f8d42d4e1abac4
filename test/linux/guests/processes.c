#include "cases.h"
#include <sys/prctl.h>
#include <sys/resource.h>

CASE(a_child_has_its_own_pid_and_memory) {
  static int value = 1;
  pid_t parent = getpid();
  show_end(IN_CHILD(SHOW(getppid() == parent), SHOW(getpid() != parent), SHOW(gettid() == getpid()), value = 2));
  SHOW(value);
}

CASE(only_the_low_byte_of_an_exit_status_is_kept) { show_end(IN_CHILD(_exit(0x1234))); }

CASE(waiting_without_children_fails) {
  SHOW(wait(NULL));
  SHOW(waitpid(getpid(), NULL, WNOHANG));
  SHOW(waitpid(-1, NULL, 0x100));
}

CASE(a_running_child_is_not_reported) {
  Pipe release = open_pipe(0);
  pid_t child = IN_CHILD(get_byte(release.reader));
  SHOW(waitpid(child, NULL, WNOHANG));
  put_byte(release.writer);
  SHOW(wait4(-1, NULL, 0, &(struct rusage){0}) == child);
}

CASE(a_zombie_stays_until_it_is_reaped) {
  pid_t child = IN_CHILD(_exit(7));
  siginfo_t info;
  SHOW(waitid(P_PID, child, &info, WEXITED | WNOWAIT));
  SHOW(info.si_pid == child);
  SHOW(info.si_code);
  SHOW(info.si_status);
  SHOW(kill(child, 0));
  show_end(child);
}

CASE(ignoring_sigchld_leaves_no_zombie) {
  signal(SIGCHLD, SIG_IGN);
  IN_CHILD(_exit(3));
  SHOW(wait(NULL));
}

CASE(sigchld_says_who_ended_and_how) {
  mask(SIG_BLOCK, SIGCHLD);
  pid_t child = IN_CHILD(raise(SIGTERM));
  sigset_t set = set_of(SIGCHLD);
  siginfo_t info;
  SHOW(sigwaitinfo(&set, &info));
  SHOW(info.si_pid == child);
  SHOW(info.si_code);
  SHOW(info.si_status);
  show_end(child);
}

CASE(a_child_can_be_stopped_continued_and_killed) {
  pid_t child = IN_CHILD(for (;;) pause());
  kill(child, SIGSTOP);
  show_status(status_of(child, WUNTRACED));
  kill(child, SIGCONT);
  show_status(status_of(child, WCONTINUED));
  kill(child, SIGKILL);
  show_end(child);
}

CASE(a_crash_is_reported_as_its_signal) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  show_end(IN_CHILD(*(volatile int *)8 = 1));
  show_end(IN_CHILD(abort()));
  show_end(IN_CHILD(__builtin_trap()));
}

CASE(a_signal_to_a_group_reaches_its_members_only) {
  pid_t leader = IN_CHILD(for (;;) pause()), member = IN_CHILD(for (;;) pause()), other = IN_CHILD(for (;;) pause());
  SHOW(setpgid(leader, leader));
  SHOW(setpgid(member, leader));
  SHOW(getpgid(member) == leader);
  SHOW(getpgid(other) == getpgrp());
  SHOW(kill(-leader, SIGTERM));
  show_end(-leader);
  show_end(-leader);
  SHOW(waitpid(-leader, NULL, 0));
  SHOW(waitpid(other, NULL, WNOHANG));
  kill(other, SIGKILL);
  show_end(other);
}

CASE(a_group_leader_cannot_start_a_session) {
  show_end(IN_CHILD(SHOW(setsid() == getpid()), SHOW(getsid(0) == getpid()), SHOW(getpgrp() == getpid()),
                    SHOW(setpgid(0, 0))));
  SHOW(setpgid(0, 0));
  SHOW(setsid());
}

CASE(a_subreaper_adopts_orphans) {
  SHOW(prctl(PR_SET_CHILD_SUBREAPER, 1));
  pid_t reaper = getpid();
  Pipe release = open_pipe(0);
  show_end(IN_CHILD(IN_CHILD(get_byte(release.reader), _exit(getppid() == reaper ? 5 : 6))));
  put_byte(release.writer);
  show_end(-1);
}

CASE(a_child_can_ask_for_a_signal_when_its_parent_dies) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  Pipe ready = open_pipe(0);
  show_end(
      IN_CHILD(IN_CHILD(prctl(PR_SET_PDEATHSIG, SIGUSR1), put_byte(ready.writer), pause()), get_byte(ready.reader)));
  show_end(-1);
}

static void *pause_for_ever(void *unused) {
  for (;;) pause();
  return unused;
}

static volatile long turns;

static void *count_turns(void *unused) {
  for (;; turns++) sleep_ms(1);
  return unused;
}

CASE(a_fork_keeps_only_the_calling_thread) {
  start_thread(count_turns, NULL);
  show_end(IN_CHILD({
    long before = turns;
    sleep_ms(10);
    SHOW(turns - before);
    SHOW(join(start_thread(give_argument, (void *)4)));
  }));
}

static void *exit_process(void *status) { exit((long)status); }

CASE(any_thread_ends_the_whole_process) {
  show_end(IN_CHILD(start_thread(pause_for_ever, NULL), start_thread(exit_process, (void *)9), pause()));
}

static void *outlive(void *main_thread) {
  join((pthread_t)main_thread);
  puts("the main thread is gone");
  return NULL;
}

CASE(a_process_lives_until_its_last_thread_ends) {
  show_end(IN_CHILD(start_thread(outlive, (void *)pthread_self()), pthread_exit(NULL)));
}

CASE(limits_and_the_name_are_inherited) {
  SHOW(setrlimit(RLIMIT_NOFILE, &(struct rlimit){20, 30}));
  SHOW(setrlimit(RLIMIT_NOFILE, &(struct rlimit){31, 30}));
  SHOW(prctl(PR_SET_NAME, "a name of more than fifteen bytes"));
  struct rlimit limit;
  char name[16];
  show_end(IN_CHILD(getrlimit(RLIMIT_NOFILE, &limit), SHOW(limit.rlim_cur), SHOW(limit.rlim_max),
                    prctl(PR_GET_NAME, name), SHOW_TEXT(name)));
}
