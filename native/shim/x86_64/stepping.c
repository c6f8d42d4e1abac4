// Runs a guest one instruction at a time and notes its registers, so that the broker can tell a spin from work.
#include "traps.h"

#define TRAP_FLAG 0x100
#define RESUME_FLAG 0x10000

static struct step_frame *const steps = (void *)(MAILBOX_ADDRESS + ANSWER_OFFSET + sizeof(struct report_frame));
static long steps_wanted, steps_taken;

bool is_stepping(void) { return steps_wanted > 0; }

static unsigned long hash_words(unsigned long hash, const long *words, long count) {
  for (long i = 0; i < count; i++) {
    hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  return hash;
}

long stop_stepping(struct context *context) {
  if (!is_stepping()) return 0;
  context->registers.gregs[REG_EFL] &= ~TRAP_FLAG;
  steps_wanted = 0;
  return steps_taken;
}

// `pushf` and `syscall` would hand the trap flag to the guest.
static void step_unless_seen(struct context *context) {
  unsigned char code[2] = {0};
  guarded_copy(code, (void *)context->registers.gregs[REG_RIP], sizeof code);
  bool reads_flags = code[0] == 0x9c || (code[0] == 0x66 && code[1] == 0x9c) || (code[0] == 0x0f && code[1] == 0x05);
  if (reads_flags) stop_stepping(context);
  else context->registers.gregs[REG_EFL] |= TRAP_FLAG;
}

void start_stepping(long count) {
  steps_wanted = MIN(count, STEP_LIMIT);
  steps_taken = 0;
  step_unless_seen(&current->frame.context);
}

bool note_step(struct context *context) {
  long *registers = (long *)context->registers.gregs, flags = registers[REG_EFL] & ~(TRAP_FLAG | RESUME_FLAG);
  struct step_frame *step = &steps[steps_taken++];
  step->address = registers[REG_RIP];
  step->general_hash = hash_words(flags, registers, REG_RIP + 1);
  step->vector_hash = hash_words(0, (long *)context->registers.fpregs, vector_state_bytes(context) / sizeof(long));
  if (steps_taken == steps_wanted) return true;
  step_unless_seen(context);
  return false;
}
