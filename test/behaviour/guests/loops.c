// Loops without a call until a timer's handler has run. The argument names the loop.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

static volatile long interrupted_at, counter;
static __thread volatile long own_counter;
static volatile double total;

static void note_instruction(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)info;
  interrupted_at = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

__attribute__((noinline)) static long look(void) {
  __asm__ volatile(".rept 100; nop; .endr");
  return interrupted_at;
}

int main(int count, char **words) {
  const char *loop = words[count - 1];
  sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = note_instruction, .sa_flags = SA_SIGINFO}, NULL);
  ualarm(5000, 0);
  if (!strcmp(loop, "spin"))
    while (!look() && !look()) continue;
  else if (!strcmp(loop, "count"))
    while (!interrupted_at) counter++;
  // Only the flags show this one, and they repeat after four laps.
  else if (!strcmp(loop, "count-in-memory"))
    while (!interrupted_at) __asm__ volatile("addq $64, %0" : "+m"(counter));
  // No register shows these.
  else if (!strcmp(loop, "hidden-global"))
    while (!interrupted_at) __asm__ volatile("addq $256, %0" : "+m"(counter));
  else if (!strcmp(loop, "hidden-indexed"))
    while (!interrupted_at) __asm__ volatile("lock addq $256, -16(%0,%1,8)" : : "r"(&counter), "r"(2L) : "memory");
  else if (!strcmp(loop, "hidden-thread-local"))
    while (!interrupted_at) __asm__ volatile("addq $256, %0" : "+m"(own_counter));
  else if (!strcmp(loop, "count-in-floats"))
    while (!interrupted_at) total += 1;
  else
    while (!interrupted_at) __asm__ volatile("lea -128(%rsp), %rsp; pushf; popf; lea 128(%rsp), %rsp");
  printf("freed at %lx\n", interrupted_at);
}
