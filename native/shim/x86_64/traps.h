#pragma once
#include "../shim.h"

#pragma GCC visibility push(hidden)
#define REGISTER(thread, name) ((thread)->frame.context.registers.gregs[REG_##name])
#define SYSCALL_INSTRUCTION_BYTES 2

extern char __executable_start[], etext[], untrapped_start[], untrapped_end[], guarded_start[], guarded_failure[];
_Noreturn void resume_context(struct context *context);
void return_from_signal(void);
_Noreturn void call_on_stack(long argument, void (*function)(long), void *stack);
void swap_stacks(void **save_to, void *load_from);

// traps.c
long read_tls(void);
long vector_state_bytes(const struct context *context);

// stepping.c
bool is_stepping(void);
// Returns whether that was the last one.
bool note_step(struct context *context);
// Returns how many steps were taken.
long stop_stepping(struct context *context);

// signal_frames.c
void enter_signal_handler(void);
void leave_signal_handler(void);
void raise_fault(long signal, long code, long address);
#pragma GCC visibility pop
