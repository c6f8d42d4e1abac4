// Keeps changing one kind of memory that a fork of the world must not share, and prints what it sees there.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 30

static void through_file(int sharing) {
  int writer = open("file", O_WRONLY | O_CREAT, 0600);
  if (ftruncate(writer, 8192)) return;
  volatile char *view = mmap(NULL, 8192, PROT_READ, sharing, open("file", O_RDONLY), 4096);
  for (char round = 1; round <= ROUNDS; round++, usleep(1000)) {
    long written = pwrite(writer, &round, 1, 4096);
    dprintf(1, "%ld %d %d\n", written, *view, mprotect((void *)view, 4096, PROT_READ | PROT_WRITE));
  }
}

static void in_segment(void) {
  int id = shmget(IPC_PRIVATE, 4096, 0600);
  for (int round = 0; round < ROUNDS; round++, usleep(1000)) {
    int *counter = shmat(id, NULL, 0);
    dprintf(1, "%d\n", ++*counter);
    if (round % 4 == 0) usleep(1000), ++*counter;
    shmdt(counter);
  }
}

// Its middle page is gone, and its last is closed between uses.
static void anonymous(void) {
  int *first = mmap(NULL, 3 * 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), *last = first + 2048;
  munmap(first + 1024, 4096);
  fork();
  for (int round = 0; round < ROUNDS; round++, usleep(1000)) {
    mprotect(last, 4096, PROT_READ | PROT_WRITE);
    dprintf(1, "%d %d\n", ++*first, *last += 2);
    mprotect(last, 4096, PROT_NONE);
    usleep(500);
    dprintf(1, "%ld\n", write(1, last, 1));
  }
  wait(NULL);
}

static void in_crowd(void) {
  int *arrivals = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), number = 0;
  while (number < 200 && fork() > 0) number++;
  sleep(1);
  dprintf(1, "%d %d\n", number, ++*arrivals);
  while (wait(NULL) > 0) continue;
}

int main(int count, char **words) {
  const char *kind = words[count - 1];
  if (!strcmp(kind, "shared-file")) through_file(MAP_SHARED);
  if (!strcmp(kind, "private-file")) through_file(MAP_PRIVATE);
  if (!strcmp(kind, "segment")) in_segment();
  if (!strcmp(kind, "anonymous")) anonymous();
  if (!strcmp(kind, "crowd")) in_crowd();
}
