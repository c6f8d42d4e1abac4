// A guest is a list of cases that print what they observe. Linux's own output is the expected one, so a case must
// print nothing that depends on the host, on the user or on who wins a race.
// Each case runs in a process of its own. An argument runs that case alone, in the first process.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CASE_LIMIT 64
#define MILLISECOND_NS 1000000L

static struct {
  const char *name;
  void (*run)(void);
} cases[CASE_LIMIT];
static int case_count;

#define CASE(words)                                                                                                    \
  static void words(void);                                                                                             \
  __attribute__((constructor)) static void list_##words(void) {                                                        \
    cases[case_count].name = #words;                                                                                   \
    cases[case_count++].run = words;                                                                                   \
  }                                                                                                                    \
  static void words(void)

/** Prints an expression with its value, or with errno's name if that is -1. */
#define SHOW(...) (errno = 0, show(#__VA_ARGS__, (long)(__VA_ARGS__)))
#define SHOW_TEXT(...) printf("%s = \"%s\"\n", #__VA_ARGS__, __VA_ARGS__)

/** For set-up: gives the value, and ends the case if it is -1. */
#define MUST(...) must(#__VA_ARGS__, (long)(__VA_ARGS__))

/** Runs statements in a child that then exits with 0, and gives its pid. */
#define IN_CHILD(...)                                                                                                  \
  ({                                                                                                                   \
    pid_t forked = MUST(fork());                                                                                       \
    if (forked == 0) {                                                                                                 \
      __VA_ARGS__;                                                                                                     \
      _exit(0);                                                                                                        \
    }                                                                                                                  \
    forked;                                                                                                            \
  })

static inline void show(const char *expression, long value) {
  if (value == -1) printf("%s fails with %s\n", expression, strerrorname_np(errno));
  else printf("%s = %ld\n", expression, value);
}

static inline long must(const char *expression, long value) {
  if (value != -1) return value;
  show(expression, value);
  _exit(1);
}

static inline void show_status(int status) {
  if (WIFEXITED(status)) printf("exited with %d\n", WEXITSTATUS(status));
  else if (WIFSIGNALED(status)) printf("killed by signal %d\n", WTERMSIG(status));
  else if (WIFSTOPPED(status)) printf("stopped by signal %d\n", WSTOPSIG(status));
  else printf("continued\n");
}

static inline int status_of(pid_t child, int options) {
  int status;
  while (waitpid(child, &status, options) == -1) MUST(errno == EINTR ? 0 : -1);
  return status;
}

static inline void show_end(pid_t child) { show_status(status_of(child, 0)); }

static inline void sleep_ms(long duration_ms) { usleep(duration_ms * 1000); }

static inline int64_t now_ns(clockid_t clock) {
  struct timespec now;
  MUST(clock_gettime(clock, &now));
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static inline struct timespec as_timespec(int64_t time_ns) {
  return (struct timespec){time_ns / 1000000000L, time_ns % 1000000000L};
}

static inline struct timespec ms_from_now(clockid_t clock, long delay_ms) {
  return as_timespec(now_ns(clock) + delay_ms * MILLISECOND_NS);
}

typedef struct {
  int reader, writer;
} Pipe;

static inline Pipe open_pipe(int flags) {
  int fds[2];
  MUST(pipe2(fds, flags));
  return (Pipe){fds[0], fds[1]};
}

static inline void put_byte(int fd) { MUST(write(fd, "x", 1)); }

static inline long get_byte(int fd) { return read(fd, &(char){0}, 1); }

static inline void *shared_page(void) {
  return (void *)MUST(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
}

static inline pthread_t start_thread(void *(*run)(void *), void *argument) {
  pthread_t thread;
  MUST((errno = pthread_create(&thread, NULL, run, argument)) ? -1 : 0);
  return thread;
}

static inline void *give_argument(void *argument) { return argument; }

static inline long join(pthread_t thread) {
  void *result;
  pthread_join(thread, &result);
  return (long)result;
}

static inline sigset_t set_of(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

static inline void mask(int how, int signal) {
  sigset_t set = set_of(signal);
  pthread_sigmask(how, &set, NULL);
}

static inline bool is_blocked(int signal) {
  sigset_t set;
  pthread_sigmask(SIG_BLOCK, NULL, &set);
  return sigismember(&set, signal);
}

static volatile sig_atomic_t handled;
static siginfo_t last_signal;

static inline void note_signal(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)context;
  last_signal = *info;
  handled++;
}

static inline void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags) {
  MUST(sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = flags | SA_SIGINFO}, NULL));
}

/** SIGALRM keeps coming, so it interrupts a call however late that call starts. */
static inline void keep_interrupting(void (*handler)(int, siginfo_t *, void *), int flags) {
  handle(SIGALRM, handler, flags);
  MUST(setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL));
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  // Whoever started this may have left descriptors open.
  syscall(SYS_close_range, 3, ~0U, 0);
  for (int index = 0; index < case_count; index++) {
    if (argc > 1) {
      if (strcmp(argv[1], cases[index].name) == 0) cases[index].run();
      continue;
    }
    printf("# %s\n", cases[index].name);
    show_end(IN_CHILD(cases[index].run()));
  }
  return 0;
}
