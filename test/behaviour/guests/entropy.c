// Prints each value that Linux would vary from one run to the next, one to a line.
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

static void print(const char *name, unsigned long value) { printf("%s %lu\n", name, value); }

static unsigned long read_word(const char *path) {
  unsigned long word;
  if (read(open(path, O_RDONLY), &word, sizeof word) != sizeof word) abort();
  return word;
}

static unsigned long map_near(void *hint) {
  return (unsigned long)mmap(hint, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(void) {
  unsigned long word;
  if (getrandom(&word, sizeof word, 0) != sizeof word) abort();
  print("random:getrandom", word);
  print("random:urandom", read_word("/dev/urandom"));
  print("random:device", read_word("/dev/random"));
  print("random:auxiliary", *(unsigned long *)getauxval(AT_RANDOM));
  // glibc keeps the stack canary here.
  __asm__("mov %%fs:0x28, %0" : "=r"(word));
  print("random:canary", word);

  print("stack", (unsigned long)&word);
  print("program", (unsigned long)main);
  print("library", (unsigned long)stdout);
  print("heap", (unsigned long)malloc(1));
  print("mapping", map_near(NULL));
  print("taken-hint", map_near((void *)map_near(NULL)));

  struct timespec now;
  timespec_get(&now, TIME_UTC);
  print("seconds", now.tv_sec);
  print("nanoseconds", now.tv_nsec);
  print("cpu-time", clock());
  print("rdtsc", __rdtsc());
  print("rdtscp", __rdtscp(&(unsigned){0}));
  print("cpu", sched_getcpu());
  print("pid", getpid());
}
