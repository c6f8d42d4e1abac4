// Runs a guest's signal handlers, with the frame that Linux would build. The broker decides which and when.
#include "traps.h"

#define RED_ZONE_BYTES 128
#define DIRECTION_FLAG 0x400

struct signal_frame {
  long return_address;
  struct context context;
  siginfo_t info;
};

void raise_fault(long signal, long code, long address) {
  ask_broker(&(struct call){SHIM_CALL_FAULT, {signal, code, address}});
}

void enter_signal_handler(void) {
  struct thread *self = current;
  const struct pending_signal *signal = &self->signal;
  self->signalled = false;

  long top = REGISTER(self, RSP) - RED_ZONE_BYTES;
  if (signal->flags & SA_ONSTACK && self->alternate_stack.ss_size && !on_alternate_stack(REGISTER(self, RSP)))
    top = (long)self->alternate_stack.ss_sp + self->alternate_stack.ss_size;
  long vector_state = (top - self->frame.vector_state_bytes) & -64;
  struct signal_frame *placed = (void *)(((vector_state - sizeof *placed) & -16) - 8);

  struct signal_frame frame = {signal->restorer, self->frame.context, signal->info};
  frame.context.stack = self->alternate_stack;
  frame.context.registers.fpregs = (void *)vector_state;
  frame.context.mask = signal->saved_mask;
  if (guarded_copy((void *)vector_state, self->frame.vector_state, self->frame.vector_state_bytes) ||
      guarded_copy(placed, &frame, sizeof frame))
    return raise_fault(0, 0, 0);

  REGISTER(self, RSP) = (long)placed;
  REGISTER(self, RIP) = signal->handler;
  REGISTER(self, RDI) = signal->info.si_signo;
  REGISTER(self, RSI) = (long)&placed->info;
  REGISTER(self, RDX) = (long)&placed->context;
  REGISTER(self, RAX) = 0;
  REGISTER(self, EFL) &= ~DIRECTION_FLAG;
  self->frame.context.registers.fpregs->cwd = DEFAULT_X87_MODE;
  self->frame.context.registers.fpregs->mxcsr = DEFAULT_SSE_MODE;
}

void leave_signal_handler(void) {
  struct trap_frame *frame = &current->frame;
  struct context saved;
  if (guarded_copy(&saved, (void *)REGISTER(current, RSP), sizeof saved) ||
      guarded_copy(frame->vector_state, saved.registers.fpregs, frame->vector_state_bytes))
    return raise_fault(0, 0, 0);
  memcpy(frame->context.registers.gregs, saved.registers.gregs, REG_CSGSFS * sizeof(greg_t));
  ask_broker(&(struct call){SHIM_CALL_RESTORE_MASK, {saved.mask}});
}
