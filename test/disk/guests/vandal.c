// Changes the files of ./victim by every route that a program has to them.
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void overwrite(const char *path) { assert(write(open(path, O_WRONLY), "X", 1) == 1); }

static char *map(const char *path, int access, int protection, int flags) {
  char *mapping = mmap(NULL, 4096, protection, flags, open(path, access), 0);
  assert(mapping != MAP_FAILED);
  return mapping;
}

int main(void) {
  char path[64];
  overwrite("victim/plain");
  overwrite("link-to-file");
  overwrite("link-to-folder/../dots");
  sprintf(path, "/proc/self/fd/%d", open("victim/descriptor", O_RDONLY));
  overwrite(path);
  sprintf(path, "/proc/self/fd/%d/folder", open("victim", O_PATH));
  overwrite(path);
  overwrite("/proc/self/cwd/victim/cwd");
  assert(link("victim/hard", "second-name") == 0);
  overwrite("second-name");
  *map("victim/shared", O_RDWR, PROT_WRITE, MAP_SHARED) = 'X';
  char *later = map("victim/protected", O_RDWR, PROT_READ, MAP_SHARED);
  assert(mprotect(later, 4096, PROT_WRITE) == 0);
  *later = 'X';
  *map("victim/private", O_RDWR, PROT_WRITE, MAP_PRIVATE) = 'X';
  assert(truncate("victim/truncated", 1) == 0 && chmod("victim/truncated", 0600) == 0);
  sync();
  return system("grep -l X victim/* -s | sort; mv victim moved && rm -r moved && echo deleted") != 0;
}
