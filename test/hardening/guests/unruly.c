// Misbehaves in the way that its argument names, and prints what stopped it.
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char block[1 << 20];

static void stopped(long count) { printf("%ld, then %s\n", count, strerrorname_np(errno)); }

static void flood(void) {
  memset(block, 'x', sizeof block);
  while (write(1, block, sizeof block) > 0) continue;
}

static void forks(void) {
  long count = 0;
  for (pid_t child; (child = fork()) >= 0; count++)
    if (child == 0) pause();
  stopped(count);
}

static void *rest(void *unused) { return pause(), unused; }

static void threads(void) {
  long count = 0;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 16);
  for (pthread_t thread; !(errno = pthread_create(&thread, &small, rest, NULL));) count++;
  stopped(count);
}

static void sockets(long limit_wanted) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit_wanted ? (rlim_t)limit_wanted : limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  long count = 0;
  while (socket(AF_INET, SOCK_STREAM, 0) >= 0) count++;
  stopped(count);
}

static void huge_file(void) {
  errno = posix_fallocate(open("huge", O_WRONLY | O_CREAT, 0600), 0, 1L << 40);
  stopped(0);
}

static void bad_pointers(void) {
  void *const places[] = {NULL, (void *)8, (void *)-8, mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
  int ends[2];
  if (pipe(ends)) exit(2);
  for (size_t index = 0; index < sizeof places / sizeof *places; index++) {
    void *bad = places[index];
#define TRY(name, ...) printf("%s %s\n", #name, syscall(SYS_##name, __VA_ARGS__) < 0 ? strerrorname_np(errno) : "ok")
    TRY(write, ends[1], bad, 8);
    TRY(writev, ends[1], bad, 1);
    TRY(open, bad, O_RDONLY);
    TRY(execve, bad, bad, bad);
    TRY(connect, socket(AF_INET, SOCK_STREAM, 0), bad, 16);
    TRY(nanosleep, bad, NULL);
    TRY(poll, bad, 1, 0);
    TRY(clock_gettime, CLOCK_MONOTONIC, bad);
    TRY(getrandom, bad, 8, 0);
    TRY(stat, "/", bad);
    TRY(read, open("/dev/zero", O_RDONLY), bad, 8);
    TRY(uname, bad);
    TRY(pipe, bad);
  }
}

// Its status says whether descriptors start at 0 again.
static int close_everything(void) {
  syscall(SYS_close_range, 0, ~0U, 0);
  for (int fd = 0; fd < 64; fd++) close(fd);
  sleep(1);
  return open("/dev/null", O_RDONLY);
}

// With a pattern of 0 or more it fills that many bytes with one value, and otherwise with noise.
static void scribble(char *address, long size_bytes, int pattern) {
  for (int round = 0; round < 100; round++) {
    if (write(1, ".", 1) < 0) exit(2);
    for (long at = 0; at < size_bytes; at++) address[at] = pattern < 0 ? random() : pattern;
    usleep(1000);
  }
}

int main(int count, char **words) {
  long number[3] = {0};
  for (int index = 2; index < count && index < 5; index++) number[index - 2] = atol(words[index]);
#define IS(name) (strcmp(words[1], name) == 0)
  if (IS("flood")) flood();
  else if (IS("forks")) forks();
  else if (IS("threads")) threads();
  else if (IS("sockets")) sockets(number[0]);
  else if (IS("huge-file")) huge_file();
  else if (IS("bad-pointers")) bad_pointers();
  else if (IS("close-everything")) return close_everything();
  else if (IS("scribble")) scribble((char *)number[0], number[1], number[2]);
  else return 2;
  return 0;
}
