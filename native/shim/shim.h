// The shim is a static program that the broker fills with a guest. It has no libc: every syscall that it does not
// make through host_syscall is trapped.
#pragma once
#include "wire.h"
#include "x86_64/frame.h"
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>

#pragma GCC visibility push(hidden)

#define NEVER 0x7fffffffffffffffL
#define SECOND_NS 1000000000L
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define ROUND_UP(value, unit) (((value) + (unit)-1) & -(unit))
#define FAILED(result) ((unsigned long)(result) > -4096UL)
#define HOST(...) HOST_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define HOST_PADDED(name, a, b, c, d, e, f, ...)                                                                       \
  host_syscall(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

struct call {
  long number;
  long args[6];
};

struct pending_signal {
  long handler, flags, restorer, saved_mask;
  siginfo_t info;
};

struct thread {
  // entry.S knows the offsets of these two.
  void *saved_stack;
  void *stack_top;
  long tls;
  int tid, pid;
  // It can run from this time on.
  long wake_ns;
  // Set while wake_ns follows the wall clock.
  long wall_deadline_ns;
  enum { NOT_WAITING, ON_BROKER, ON_FUTEX, ASLEEP } waiting;
  long futex_address, futex_bits, futex_ticket;
  long result;
  // The fast door ran the call and left it to a trap to deliver a signal.
  bool result_deferred;
  bool signalled;
  // How often it has been parked since its last call.
  long parks;
  // It has not asked the broker for anything since a futex woke it.
  bool is_on_job;
  long calls, stall_at_calls, calls_at_last_lock, computed_ns;
  int *clear_tid;
  stack_t alternate_stack;
  struct pending_signal signal;
  struct trap_frame frame;
};

// x86_64/entry.S
long host_syscall(long number, long a, long b, long c, long d, long e, long f);
// These two return -1 at a bad pointer.
long guarded_copy(void *to, const void *from, long length_bytes);
long guarded_string_length(const char *string, long limit_bytes);
void *memcpy(void *to, const void *from, size_t length_bytes);
void *memset(void *to, int byte, size_t length_bytes);
void fast_door(void);
_Noreturn void enter_program(long entry, long stack);

// x86_64/traps.c
void arm_traps(void);
void trap_vsyscalls(void);
void switch_stacks(struct thread *from, struct thread *to);
void copy_registers(struct thread *child, long stack, long tls);
long set_thread_pointer(long operation, long address);
long stack_pointer(void);
long instruction_pointer(void);

// x86_64/stepping.c
void start_stepping(long count);

// start.c
_Noreturn void die(const char *why);
void follow_broker(long broker_pid);

// dispatch.c
long dispatch(const struct call *call);

// probes.c
extern bool called_since_probe;
long host_cpu_ns(void);
void probed(bool in_guest_code);
void report_quiet(void);
void report_steps(long step_count);

// channel.c
void open_channel(void);
void send_message(long offset, long length_bytes);
long receive_message(void);
void send_answer(long value, long length_bytes);
long fork_with_new_channel(void);

// requests.c
int refusal_of(long number);
void cross(long reason);
long ask_broker(const struct call *call);
bool post(const struct call *call, long assumed);
// Adds to the call that was just posted the bytes that it gave the guest, if the broker wants them.
void echo_read(const void *address, long length_bytes);

// commands.c
extern struct grant {
  volatile long horizon_ns;
  long alone, post_budget, clock_countdown, call_cost_ns, echoes_reads, measures;
} grant;
extern struct start_command program;
void obey_until_run(void);

// threads.c
extern struct thread *current;
extern struct thread *threads[THREAD_LIMIT];
extern int thread_count;
struct thread *create_thread(int tid, int pid);
struct thread *find_thread(long tid);
void end_thread(struct thread *thread);
void keep_only_current_thread(int pid);
long clone_guest(long flags, long stack, int *parent_tid, int *child_tid, long tls);
long exit_thread(const struct call *call);
long set_alternate_stack(const stack_t *next, stack_t *previous);
bool on_alternate_stack(long address);

// scheduler.c
extern long now_ns, cpu_ns;
void charge(void);
// Returns the new cpu_ns.
long note_work(void);
void await_another_thread(long deadline_ns);
void run_next_thread(void);
void wake_at(struct thread *thread, long at_ns);
void wake_from_futex(struct thread *thread);
void run_woken_helper(void);
long others_idle_until_ns(void);
bool wait_locally(int waiting, long deadline_ns);

bool is_helper(const struct thread *thread);

// computing.c
void note_computing(void);
void begin_job(void);
void resume_job(void);
long count_locks(void);

// futex.c
long futex(const struct call *call);
long wait_on_futex(long address, long bits, long deadline_ns);
long wake_futex(long address, long count, long bits);

// clocks.c
extern long clock_ticks;
void set_clock(const struct clock_command *command);
long load_deadline(long *deadline_ns, const struct timespec *time, int clock, bool absolute);
long monotonic_ns(void);
// The time on the timeline at which the node's clocks will have moved that far.
long from_now(long delay_ns);
long clock_call(const struct call *call);

// memory.c
long memory_call(const struct call *call);
long map_for_broker(const struct map_command *command);
void unmap_for_broker(const struct unmap_command *command);
bool is_shared(long address);

// hints.c
void forget_hints(void);
void add_hint(const struct hint_command *hint);
void set_quiet(long fd);
bool post_unseen_for(long unseen_for_ns, const struct call *call, long result);
bool answer_from_hints(const struct call *call, long *result);

// datagrams.c
void set_forecast(const struct datagrams_command *command);
bool has_unread_datagrams(void);
bool answer_from_forecast(const struct call *call, long *result);

// entropy.c
void set_keys(const struct keys_command *keys);
unsigned long draw_for_threads(long purpose);
long get_random(char *bytes, unsigned long length_bytes);

#pragma GCC visibility pop
