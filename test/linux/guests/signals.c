#include "cases.h"
#include <fenv.h>
#include <setjmp.h>
#include <sys/signalfd.h>

static bool is_pending(int signal) {
  sigset_t set;
  sigpending(&set);
  return sigismember(&set, signal);
}

CASE(a_signal_to_oneself_is_handled_before_kill_returns) {
  handle(SIGUSR1, note_signal, 0);
  SHOW(kill(getpid(), SIGUSR1));
  SHOW(handled);
  SHOW(last_signal.si_code);
  SHOW(last_signal.si_pid == getpid());
  SHOW(last_signal.si_uid == getuid());
  raise(SIGUSR1);
  SHOW(last_signal.si_code);
}

CASE(bad_requests_are_refused) {
  SHOW(sigaction(SIGKILL, &(struct sigaction){.sa_handler = SIG_IGN}, NULL));
  SHOW(kill(getpid(), 65));
  SHOW(sigprocmask(99, &(sigset_t){0}, NULL));
  mask(SIG_BLOCK, SIGKILL);
  SHOW(is_blocked(SIGKILL));
}

CASE(blocked_signals_merge_unless_they_are_real_time) {
  int signals[] = {SIGUSR1, SIGRTMIN};
  for (int index = 0; index < 2; index++) {
    handled = 0;
    handle(signals[index], note_signal, 0);
    mask(SIG_BLOCK, signals[index]);
    for (int value = 1; value <= 3; value++) sigqueue(getpid(), signals[index], (union sigval){value});
    SHOW(is_pending(signals[index]));
    SHOW(handled);
    mask(SIG_UNBLOCK, signals[index]);
    SHOW(handled);
    SHOW(last_signal.si_value.sival_int);
  }
}

CASE(ignoring_a_signal_discards_a_pending_one) {
  mask(SIG_BLOCK, SIGUSR1);
  raise(SIGUSR1);
  show_end(IN_CHILD(SHOW(is_blocked(SIGUSR1)), SHOW(is_pending(SIGUSR1))));
  signal(SIGUSR1, SIG_IGN);
  SHOW(is_pending(SIGUSR1));
}

static void show_mask(int signal) { printf("in the handler: %d %d\n", is_blocked(signal), is_blocked(SIGUSR2)); }

CASE(a_handler_runs_under_its_own_mask) {
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = show_mask, .sa_mask = set_of(SIGUSR2)}, NULL);
  raise(SIGUSR1);
  SHOW(is_blocked(SIGUSR1) || is_blocked(SIGUSR2));
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = show_mask, .sa_flags = SA_NODEFER | SA_RESETHAND}, NULL);
  raise(SIGUSR1);
  raise(SIGUSR1);
}

CASE(a_handler_interrupts_a_blocked_call) {
  keep_interrupting(note_signal, 0);
  SHOW(get_byte(open_pipe(0).reader));
  SHOW(pause());
}

static Pipe fed;

static void feed_at_third_signal(int signal, siginfo_t *info, void *context) {
  note_signal(signal, info, context);
  if (handled == 3) put_byte(fed.writer);
}

CASE(sa_restart_resumes_a_read_but_never_a_poll_or_a_sleep) {
  fed = open_pipe(0);
  keep_interrupting(feed_at_third_signal, SA_RESTART);
  SHOW(get_byte(fed.reader));
  SHOW(poll(NULL, 0, -1));
  struct timespec left;
  SHOW(nanosleep(&(struct timespec){1000, 0}, &left));
  SHOW(left.tv_sec > 900 && left.tv_sec <= 1000);
}

CASE(an_interrupted_write_returns_what_it_wrote) {
  static char bytes[100000];
  Pipe full = open_pipe(0);
  keep_interrupting(note_signal, SA_RESTART);
  SHOW(write(full.writer, bytes, sizeof bytes));
}

CASE(calls_that_take_a_mask_restore_the_old_one) {
  sigset_t none;
  sigemptyset(&none);
  handle(SIGUSR1, note_signal, 0);
  mask(SIG_BLOCK, SIGUSR1);
  raise(SIGUSR1);
  SHOW(sigsuspend(&none));
  raise(SIGUSR1);
  SHOW(ppoll(NULL, 0, NULL, &none));
  raise(SIGUSR1);
  SHOW(pselect(0, NULL, NULL, NULL, NULL, &none));
  SHOW(handled);
  SHOW(is_blocked(SIGUSR1));
}

CASE(sigtimedwait_takes_a_signal_or_times_out) {
  sigset_t set = set_of(SIGUSR1);
  mask(SIG_BLOCK, SIGUSR1);
  SHOW(sigtimedwait(&set, NULL, &(struct timespec){0, MILLISECOND_NS}));
  pid_t child = IN_CHILD(kill(getppid(), SIGUSR1));
  siginfo_t info;
  SHOW(sigtimedwait(&set, &info, &(struct timespec){1000, 0}));
  SHOW(info.si_pid == child);
}

CASE(a_signalfd_reads_blocked_signals) {
  sigset_t set = set_of(SIGUSR1);
  mask(SIG_BLOCK, SIGUSR1);
  int fd = signalfd(-1, &set, SFD_NONBLOCK);
  struct signalfd_siginfo info;
  SHOW(read(fd, &info, sizeof info));
  pid_t child = IN_CHILD(kill(getppid(), SIGUSR1));
  SHOW(poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1));
  SHOW(read(fd, &info, 8));
  SHOW(read(fd, &info, sizeof info));
  SHOW(info.ssi_signo);
  SHOW(info.ssi_pid == (uint32_t)child);
  SHOW(is_pending(SIGUSR1));
}

static char alternate_stack[1 << 16];
static sigjmp_buf escape;

static void use_alternate_stack(void) {
  MUST(sigaltstack(&(stack_t){.ss_sp = alternate_stack, .ss_size = sizeof alternate_stack}, NULL));
}

static void show_stack(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)info, (void)context;
  stack_t stack;
  sigaltstack(NULL, &stack);
  SHOW(stack.ss_flags);
  SHOW((uintptr_t)&stack - (uintptr_t)alternate_stack < sizeof alternate_stack);
}

static void *raise_usr1(void *unused) {
  raise(SIGUSR1);
  return unused;
}

CASE(an_alternate_stack_lasts_and_belongs_to_one_thread) {
  use_alternate_stack();
  handle(SIGUSR1, show_stack, SA_ONSTACK);
  raise(SIGUSR1);
  raise(SIGUSR1);
  join(start_thread(raise_usr1, NULL));
  handle(SIGUSR1, show_stack, 0);
  raise(SIGUSR1);
  SHOW(sigaltstack(&(stack_t){.ss_sp = alternate_stack, .ss_size = 100}, NULL));
}

static void escape_from_fault(int signal, siginfo_t *info, void *context) {
  note_signal(signal, info, context);
  siglongjmp(escape, 1);
}

CASE(a_fault_reaches_its_handler_with_the_address) {
  handle(SIGSEGV, escape_from_fault, 0);
  char *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (volatile int offset = 0; offset < 2; offset++) {
    if (!sigsetjmp(escape, true)) ((volatile char *)page)[offset] = 1;
    SHOW((char *)last_signal.si_addr - page);
    SHOW(last_signal.si_code);
  }
}

static long recurse(long depth) {
  volatile char frame[1000];
  frame[0] = depth;
  return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

CASE(a_stack_overflow_is_handled_on_the_alternate_stack) {
  use_alternate_stack();
  handle(SIGSEGV, escape_from_fault, SA_ONSTACK);
  if (!sigsetjmp(escape, true)) recurse(0);
  SHOW(last_signal.si_signo);
}

static void skip_instruction(int signal, siginfo_t *info, void *context) {
  note_signal(signal, info, context);
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  registers[REG_RIP] += 2;
  registers[REG_RAX] = 42;
}

CASE(a_handler_can_change_where_and_how_the_thread_resumes) {
  handle(SIGILL, skip_instruction, 0);
  long result;
  __asm__ volatile("ud2" : "=a"(result));
  SHOW(result);
}

static void round_upward(int signal) {
  (void)signal;
  SHOW(fegetround());
  fesetround(FE_UPWARD);
}

CASE(a_handler_has_its_own_floating_point_mode) {
  signal(SIGUSR1, round_upward);
  fesetround(FE_DOWNWARD);
  raise(SIGUSR1);
  SHOW(fegetround());
}

static void *await_signal(void *unused) {
  (void)unused;
  sigset_t none;
  sigemptyset(&none);
  return (void *)(long)sigsuspend(&none);
}

CASE(a_signal_goes_to_the_thread_that_accepts_it) {
  handle(SIGUSR1, note_signal, 0);
  mask(SIG_BLOCK, SIGUSR1);
  pthread_t thread = start_thread(await_signal, NULL);
  kill(getpid(), SIGUSR1);
  join(thread);
  thread = start_thread(await_signal, NULL);
  pthread_kill(thread, SIGUSR1);
  join(thread);
  SHOW(handled);
}

CASE(blocking_every_signal_leaves_calls_working) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  SHOW(is_blocked(SIGSYS));
  execl("/bin/echo", "echo", "after exec too", NULL);
}

CASE(a_guest_can_handle_sigsys) {
  handle(SIGSYS, note_signal, 0);
  raise(SIGSYS);
  SHOW(handled);
}

CASE(a_stopped_process_dies_only_once_it_is_continued) {
  pid_t child = IN_CHILD(raise(SIGSTOP); pause());
  show_status(status_of(child, WUNTRACED));
  kill(child, SIGTERM);
  sleep_ms(20);
  SHOW(waitpid(child, NULL, WNOHANG));
  kill(child, SIGCONT);
  show_end(child);
}
