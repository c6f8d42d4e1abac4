// How control passes between guest code and the shim.
#include "traps.h"
#include <asm/prctl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#define SA_RESTORER 0x04000000
#define PROBE_SIGNAL SIGURG
#define SYS_SECCOMP 1

// Every trap lands here and moves to its thread's own stack at once, so one is enough.
static char trap_stack[65536] __attribute__((aligned(64)));
static siginfo_t trap_info;

long read_tls(void) {
  long base;
  __asm__ volatile("rdfsbase %0" : "=r"(base));
  return base;
}

static void write_tls(long base) { __asm__ volatile("wrfsbase %0" : : "r"(base) : "memory"); }

long set_thread_pointer(long operation, long address) {
  long base = read_tls();
  if (operation == ARCH_GET_FS) return guarded_copy((void *)address, &base, sizeof base) ? -EFAULT : 0;
  if (operation != ARCH_SET_FS) return -EINVAL;
  if ((unsigned long)address >= SHIM_BASE) return -EPERM;
  write_tls(address);
  return 0;
}

long stack_pointer(void) { return REGISTER(current, RSP); }

long instruction_pointer(void) { return REGISTER(current, RIP); }

void switch_stacks(struct thread *from, struct thread *to) {
  from->tls = read_tls();
  write_tls(to->tls);
  swap_stacks(&from->saved_stack, to->saved_stack);
}

static _Noreturn void return_to_guest(void) {
  while (current->signalled) enter_signal_handler();
  resume_context(&current->frame.context);
}

long vector_state_bytes(const struct context *context) {
  const struct _fpx_sw_bytes *extent = (const void *)((const char *)context->registers.fpregs + 464);
  return extent->magic1 == FP_XSTATE_MAGIC1 ? extent->extended_size : 512;
}

static void save_frame(struct trap_frame *frame, const struct context *context) {
  frame->vector_state_bytes = vector_state_bytes(context);
  if (frame->vector_state_bytes > (long)sizeof frame->vector_state) die("this CPU's register state is too large");
  memcpy(frame->vector_state, context->registers.fpregs, frame->vector_state_bytes);
  frame->context = *context;
  frame->context.registers.fpregs = (void *)frame->vector_state;
}

// The child starts as its parent's clone call returns, which also gives it the parent's floating-point mode.
void copy_registers(struct thread *child, long stack, long tls) {
  save_frame(&child->frame, &current->frame.context);
  REGISTER(child, RAX) = 0;
  if (stack) REGISTER(child, RSP) = stack;
  child->tls = tls ? tls : read_tls();
  // What swap_stacks pops: the default floating-point mode, six registers and a return address.
  long *saved = (long *)child->stack_top - 9;
  saved[0] = DEFAULT_X87_MODE << 32 | DEFAULT_SSE_MODE;
  saved[7] = (long)return_to_guest;
  child->saved_stack = saved;
}

struct door_result {
  long value, needs_trap;
};

__attribute__((used)) struct door_result enter_by_door(const struct call *call) {
  long result = dispatch(call);
  current->result = result;
  current->result_deferred = current->signalled;
  return (struct door_result){result, current->signalled};
}

static void run_trapped_syscall(void) {
  struct thread *self = current;
  struct call call = {REGISTER(self, RAX),
                      {REGISTER(self, RDI), REGISTER(self, RSI), REGISTER(self, RDX), REGISTER(self, R10),
                       REGISTER(self, R8), REGISTER(self, R9)}};
  if (call.number == SYS_rt_sigreturn) return leave_signal_handler();
  long vsyscall = trap_info.si_code == SYS_SECCOMP ? (long)trap_info.si_call_addr : 0;
  long result = self->result_deferred ? self->result : dispatch(&call);
  self->result_deferred = false;
  // The kernel has already returned from the vsyscall page.
  if (result == RESTART && vsyscall) REGISTER(self, RIP) = vsyscall, REGISTER(self, RSP) -= sizeof(long);
  else if (result == RESTART) REGISTER(self, RIP) -= SYSCALL_INSTRUCTION_BYTES;
  else REGISTER(self, RAX) = result;
  bool forked = call.number == SYS_clone && result == 0;
  if (forked && call.args[1]) REGISTER(self, RSP) = call.args[1];
}

static bool emulate_timestamp_read(void) {
  unsigned char code[3] = {0};
  guarded_copy(code, (void *)REGISTER(current, RIP), sizeof code);
  bool with_cpu = code[1] == 0x01 && code[2] == 0xf9;
  if (code[0] != 0x0f || (code[1] != 0x31 && !with_cpu)) return false;
  charge();
  REGISTER(current, RAX) = (unsigned)monotonic_ns();
  REGISTER(current, RDX) = monotonic_ns() >> 32;
  if (with_cpu) REGISTER(current, RCX) = 0;
  REGISTER(current, RIP) += 2 + with_cpu;
  return true;
}

static void handle_trap(long signal) {
  if (signal == SIGSYS) run_trapped_syscall();
  else if (signal == PROBE_SIGNAL) report_quiet();
  else if (signal != SIGSEGV || trap_info.si_code != SI_KERNEL || !emulate_timestamp_read())
    raise_fault(signal, trap_info.si_code, (long)trap_info.si_addr);
  return_to_guest();
}

static void handle_last_step(long step_count) {
  report_steps(step_count);
  return_to_guest();
}

static void on_step(struct context *context, bool in_shim) {
  if (in_shim) stop_stepping(context);
  if (in_shim || !note_step(context)) return;
  long step_count = stop_stepping(context);
  save_frame(&current->frame, context);
  call_on_stack(step_count, handle_last_step, current->stack_top);
}

static void on_signal(int signal, siginfo_t *info, struct context *context) {
  greg_t *instruction = &context->registers.gregs[REG_RIP];
  bool in_shim = *instruction >= (long)__executable_start && *instruction < (long)etext;
  if (signal == SIGTRAP && info->si_code == TRAP_TRACE && is_stepping()) return on_step(context, in_shim);
  if (signal == PROBE_SIGNAL) {
    probed(!in_shim || is_stepping());
    if (in_shim || is_stepping()) return;
  } else if (signal != SIGSYS && in_shim) {
    if (*instruction < (long)guarded_start || *instruction >= (long)guarded_failure) die("it crashed");
    *instruction = (long)guarded_failure;
    return;
  }
  stop_stepping(context);
  save_frame(&current->frame, context);
  trap_info = *info;
  call_on_stack(signal, handle_trap, current->stack_top);
}

// The kernel runs these three for the vsyscall page without any `syscall` instruction. The shim itself makes none of
// them.
void trap_vsyscalls(void) {
  static struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_gettimeofday, 3, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_time, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getcpu, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
  };
  struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  HOST(prctl, PR_SET_NO_NEW_PRIVS, 1);
  if (HOST(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter))
    die("the kernel refused a seccomp filter");
}

void arm_traps(void) {
  static const int signals[] = {SIGSYS, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, PROBE_SIGNAL};
  long action[] = {(long)on_signal, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTORER, (long)return_from_signal, 0};
  stack_t stack = {.ss_sp = trap_stack, .ss_size = sizeof trap_stack};
  long nothing_blocked = 0;
  HOST(sigaltstack, &stack);
  for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++) HOST(rt_sigaction, signals[i], action, 0, 8);
  HOST(rt_sigprocmask, SIG_SETMASK, &nothing_blocked, 0, 8);
  if (HOST(prctl, PR_SET_TSC, PR_TSC_SIGSEGV)) die("the kernel refused to trap rdtsc");
  if (HOST(prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, untrapped_start, untrapped_end - untrapped_start))
    die("the kernel has no Syscall User Dispatch, which came with Linux 5.11");
}
