#pragma once
#include <signal.h>
#include <sys/ucontext.h>

#define DEFAULT_X87_MODE 0x037fL
#define DEFAULT_SSE_MODE 0x1f80

// The kernel's ucontext, which is shorter than glibc's.
struct context {
  unsigned long flags, link;
  stack_t stack;
  mcontext_t registers;
  unsigned long mask;
};

// A guest thread's registers, as the kernel saved them at a trap.
struct trap_frame {
  struct context context;
  long vector_state_bytes;
  char vector_state[16384] __attribute__((aligned(64)));
};
