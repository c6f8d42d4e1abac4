#include "cases.h"
#include <fenv.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static long futex(void *word, int operation, int value, const void *timeout, void *second, int third) {
  return syscall(SYS_futex, word, operation, value, timeout, second, third);
}

static long total;
static _Thread_local long own_total;

static void *add_up(void *unused) {
  (void)unused;
  for (int round = 0; round < 200; round++, own_total++) {
    pthread_mutex_lock(&lock);
    long before = total;
    sched_yield();
    total = before + 1;
    pthread_mutex_unlock(&lock);
  }
  return (void *)own_total;
}

CASE(a_mutex_excludes_and_thread_locals_are_private) {
  pthread_t threads[4];
  for (int index = 0; index < 4; index++) threads[index] = start_thread(add_up, NULL);
  for (int index = 0; index < 4; index++) SHOW(join(threads[index]));
  SHOW(total);
  SHOW(own_total);
}

static pthread_barrier_t barrier;

static void *meet(void *unused) {
  (void)unused;
  return (void *)(long)(pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD);
}

CASE(hundreds_of_threads_meet_at_a_barrier) {
  pthread_t threads[300];
  pthread_barrier_init(&barrier, NULL, 300);
  for (int index = 0; index < 300; index++) threads[index] = start_thread(meet, NULL);
  long chosen = 0;
  for (int index = 0; index < 300; index++) chosen += join(threads[index]);
  SHOW(chosen);
}

CASE(thousands_of_threads_can_come_and_go) {
  long sum = 0;
  for (long index = 0; index < 3000; index++) sum += join(start_thread(give_argument, (void *)index));
  SHOW(sum);
}

CASE(timed_waits_time_out) {
  pthread_cond_t never = PTHREAD_COND_INITIALIZER;
  pthread_mutex_lock(&lock);
  struct timespec deadline = ms_from_now(CLOCK_REALTIME, 2);
  SHOW(pthread_cond_timedwait(&never, &lock, &deadline));
  deadline = ms_from_now(CLOCK_MONOTONIC, 2);
  SHOW(pthread_cond_clockwait(&never, &lock, CLOCK_MONOTONIC, &deadline));
  SHOW(pthread_mutex_timedlock(&lock, &(struct timespec){1, 0}));
}

CASE(a_futex_checks_its_word_and_its_arguments) {
  int word = 1;
  SHOW(futex(&word, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0));
  SHOW(futex(&word, FUTEX_WAIT_PRIVATE, 1, &(struct timespec){0, 1000}, NULL, 0));
  SHOW(futex(&word, FUTEX_WAIT, 1, &(struct timespec){0, 1000}, NULL, 0));
  SHOW(futex(&word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0));
  SHOW(futex(&word, FUTEX_WAIT_BITSET_PRIVATE, 1, NULL, NULL, 0));
  SHOW(futex((char *)&word + 1, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0));
  keep_interrupting(note_signal, 0);
  SHOW(futex(&word, FUTEX_WAIT_PRIVATE, 1, NULL, NULL, 0));
}

static void *wait_for_bit_two(void *word) { return (void *)futex(word, FUTEX_WAIT_BITSET_PRIVATE, 0, NULL, NULL, 2); }

CASE(a_waiter_can_be_requeued_and_woken_by_its_bit) {
  static int first, second;
  pthread_t thread = start_thread(wait_for_bit_two, &first);
  while (MUST(futex(&first, FUTEX_CMP_REQUEUE_PRIVATE, 0, (void *)1, &second, 0)) == 0) sched_yield();
  SHOW(futex(&first, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0));
  SHOW(futex(&second, FUTEX_WAKE_BITSET_PRIVATE, 1, NULL, NULL, 1));
  SHOW(futex(&second, FUTEX_WAKE_BITSET_PRIVATE, 1, NULL, NULL, 2));
  SHOW(join(thread));
}

static void *read_one(void *fd) { return (void *)get_byte((long)fd); }

CASE(a_blocked_thread_does_not_hold_up_the_others) {
  Pipe channel = open_pipe(0);
  pthread_t thread = start_thread(read_one, (void *)(long)channel.reader);
  sleep_ms(2);
  put_byte(channel.writer);
  SHOW(join(thread));
}

CASE(a_blocked_thread_can_be_cancelled) {
  pthread_t thread = start_thread(read_one, (void *)(long)open_pipe(0).reader);
  sleep_ms(2);
  SHOW(pthread_cancel(thread));
  SHOW((void *)join(thread) == PTHREAD_CANCELED);
}

static void *set_flag_later(void *flag) {
  sleep_ms(1);
  atomic_store((atomic_bool *)flag, true);
  return NULL;
}

CASE(a_loop_that_makes_calls_lets_other_threads_run) {
  long calls[] = {SYS_getpid, SYS_getuid, SYS_sched_yield};
  for (int index = 0; index < 3; index++) {
    atomic_bool flag = false;
    pthread_t thread = start_thread(set_flag_later, &flag);
    while (!atomic_load(&flag)) syscall(calls[index]);
    SHOW(join(thread));
  }
}

static void *change_rounding(void *unused) {
  SHOW(fegetround());
  SHOW(__builtin_ia32_stmxcsr() >> 13);
  fesetround(FE_UPWARD);
  return unused;
}

CASE(a_thread_inherits_the_floating_point_mode_and_keeps_its_own) {
  fesetround(FE_DOWNWARD);
  join(start_thread(change_rounding, NULL));
  SHOW(fegetround());
  SHOW(__builtin_ia32_stmxcsr() >> 13);
}

static void *describe_self(void *unused) {
  pthread_attr_t attributes;
  void *stack;
  size_t size_bytes;
  SHOW(gettid() == getpid());
  SHOW(pthread_getattr_np(pthread_self(), &attributes));
  pthread_attr_getstack(&attributes, &stack, &size_bytes);
  SHOW((uintptr_t)&stack - (uintptr_t)stack < size_bytes);
  SHOW(sched_getaffinity(gettid(), sizeof(cpu_set_t), &(cpu_set_t){0}));
  char name[16];
  pthread_setname_np(pthread_self(), "named");
  pthread_getname_np(pthread_self(), name, sizeof name);
  SHOW_TEXT(name);
  return unused;
}

CASE(a_thread_knows_its_stack_its_id_and_its_name) {
  describe_self(NULL);
  join(start_thread(describe_self, NULL));
}

CASE(a_call_needs_no_room_on_the_callers_stack) {
  char *pages = mmap(NULL, 2 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 4096, PROT_NONE);
  long result = SYS_getppid;
  char *stack = pages + 4096 + 64;
  __asm__ volatile("xchg %1, %%rsp; syscall; xchg %1, %%rsp" : "+a"(result), "+b"(stack) : : "rcx", "r11", "memory");
  SHOW(result == getppid());
}
