// Runs a guest one instruction at a time and notes its state, so that the broker can tell a spin from work.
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

// An instruction can change memory and no register only through its ModRM operand. Any other gets some steady address.
static long operand_address(const long *registers) {
  static const char numbered[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                  REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  unsigned char code[24] = {0}, *at = code;
  long address = 0;
  int displacement;
  guarded_copy(code, (void *)registers[REG_RIP], 15);
  for (; *at == 0xf0 || (*at | 1) == 0xf3 || (*at | 3) == 0x67 || (*at | 0x18) == 0x3e; at++)
    if (*at == 0x64) address = read_tls();
  int rex = *at >> 4 == 4 ? *at++ : 0;
  at += *at == 0x0f ? 2 : 1;
  int mode = *at >> 6, base = *at++ & 7;
  bool is_indexed = base == 4;
  if (mode == 3) return 0;
  if (is_indexed) {
    int index = (*at >> 3 & 7) | (rex & 2) << 2;
    if (index != 4) address += (unsigned long)registers[+numbered[index]] << (*at >> 6);
    base = *at++ & 7;
  }
  memcpy(&displacement, at, sizeof displacement);
  if (mode == 0 && base == 5) return address + displacement + (is_indexed ? 0 : registers[REG_RIP] + (at + 4 - code));
  return address + registers[+numbered[base | (rex & 1) << 3]] +
         (mode == 1 ? (signed char)*at
          : mode    ? displacement
                    : 0);
}

bool note_step(struct context *context) {
  long *registers = (long *)context->registers.gregs, flags = registers[REG_EFL] & ~(TRAP_FLAG | RESUME_FLAG);
  struct step_frame *step = &steps[steps_taken++];
  step->address = registers[REG_RIP];
  step->general_hash = hash_words(flags, registers, REG_RIP + 1);
  // An address that is relative to the instruction counts from its end, which lies up to four bytes further on.
  long operand[2] = {0};
  guarded_copy(operand, (void *)operand_address(registers), 12);
  step->other_hash = hash_words(hash_words(0, operand, 2), (long *)context->registers.fpregs,
                                vector_state_bytes(context) / sizeof(long));
  if (steps_taken == steps_wanted) return true;
  step_unless_seen(context);
  return false;
}
