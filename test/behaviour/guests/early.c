// A library whose constructor runs before every other, even libc's.
#include <stdio.h>
#include <sys/random.h>
#include <time.h>

static unsigned long random_word;
static struct timespec started;

__attribute__((constructor)) static void observe(void) {
  if (getrandom(&random_word, sizeof random_word, 0) > 0) clock_gettime(CLOCK_REALTIME, &started);
}

__attribute__((destructor)) static void report(void) { dprintf(1, "%ld %lu\n", started.tv_sec, random_word); }
