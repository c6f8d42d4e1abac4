// Older Go programs call the vsyscall page when they find no vDSO. A host may be booted without it.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long in_ns(struct timespec time) { return time.tv_sec * 1000000000L + time.tv_nsec; }

int main(void) {
  int status;
  if (fork() == 0) {
    struct timeval now;
    ((long (*)(void *, void *))0xffffffffff600000)(&now, NULL);
    printf("the page says %ld and %ld\n", now.tv_sec, ((long (*)(void *))0xffffffffff600400)(NULL));
    return 0;
  }
  wait(&status);
  if (status != 0) puts("there is no page");

  int fd = open("file", O_WRONLY | O_CREAT, 0600), early = 0, in_order = 1;
  for (long round = 0, last_ns = 0; round < 50; round++) {
    struct timespec before;
    struct stat file;
    clock_gettime(CLOCK_REALTIME, &before);
    if (write(fd, "x", 1) != 1 || fstat(fd, &file)) return 1;
    early += in_ns(file.st_mtim) < in_ns(before);
    in_order &= in_ns(file.st_mtim) > last_ns;
    last_ns = in_ns(file.st_mtim);
  }
  printf("%s dates precede the clock, %s\n", early ? "some" : "no", in_order ? "in order" : "out of order");
}
