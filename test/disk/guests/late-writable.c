// Stores through a mapping that began read-only, and after a restart says what the file holds.
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  int fd = open("file", O_RDWR | O_CREAT, 0644);
  char held[4] = {0};
  if (read(fd, held, 3) > 0) return puts(held) < 0;
  if (write(fd, "old", 3) != 3 || fsync(fd)) return 1;
  char *mapped = mmap(NULL, 3, PROT_READ, MAP_SHARED, fd, 0);
  if (mprotect(mapped, 3, PROT_READ | PROT_WRITE)) return 1;
  mapped[0] = 'O';
  sleep(10);
}
