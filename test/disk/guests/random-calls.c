// Makes a seeded sequence of file calls on a few names, and prints what each one gives. Usage: random-calls SEED COUNT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_FD 10
#define FD_COUNT 4
#define ONE_OF(array) array[draw(sizeof array / sizeof *array)]
#define SHOW(call) show(#call, call)

static unsigned seed;
static char bytes[10000];

static int draw(int bound) { return rand_r(&seed) % bound; }

/** No path is absolute or has `..` in it, so none leaves the folder. */
static void draw_path(char *path) {
  static const char *const names[] = {"a", "b", "c"};
  static const char *const endings[] = {"", "", "", "", "", "", "/a", "/b", "/c", "/a/b", "/", "/."};
  strcpy(path, ONE_OF(names));
  strcat(path, ONE_OF(endings));
}

static long show(const char *call, long result) {
  if (result < 0) printf("%s: %s\n", call, strerrorname_np(errno));
  else printf("%s: %ld\n", call, result);
  return result;
}

static void show_bytes(const char *start, long count) {
  unsigned hash = 0;
  for (long at = 0; at < count; at++) hash = hash * 31 + start[at];
  printf("  hash %u\n", hash);
}

/** A directory's size and link count differ between file systems. */
static void show_status(const struct stat *status) {
  printf("  mode %o\n", status->st_mode);
  if (!S_ISDIR(status->st_mode)) printf("  size %ld links %ld\n", status->st_size, status->st_nlink);
}

static void show_listing(const char *path) {
  struct dirent **entries;
  int count = SHOW(scandir(path, &entries, NULL, alphasort));
  for (int index = 0; index < count; index++) printf("  %s %d\n", entries[index]->d_name, entries[index]->d_type);
}

static void store_through_mapping(int fd, int offset) {
  struct stat status;
  if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return;
  char *mapping = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (SHOW(mapping == MAP_FAILED ? -1 : 0) < 0) return;
  mapping[offset % status.st_size]++;
  show_bytes(mapping, status.st_size);
  munmap(mapping, status.st_size);
}

/** The absolute path of a name, without following the name itself. Empty if its folder is not there. */
static void locate(const char *path, char *place) {
  char folder[16], name[16];
  if (!realpath(dirname(strcpy(folder, path)), place)) *place = 0;
  else strcat(strcat(place, "/"), basename(strcpy(name, path)));
}

static int lies_below(const char *place, const char *top) {
  return *top && strncmp(place, top, strlen(top)) == 0 && place[strlen(top)] == '/';
}

static int is_no_folder(const char *place) {
  struct stat status;
  return lstat(place, &status) == 0 && !S_ISDIR(status.st_mode);
}

/** A slash after a file's name is ENOTDIR. Kernels differ in whether that or a rename within itself is told first. */
static int rename_with_one_error(const char *path, const char *other, int flags) {
  char from[PATH_MAX], to[PATH_MAX];
  int result = flags ? renameat2(AT_FDCWD, path, AT_FDCWD, other, flags) : rename(path, other);
  if (result == 0 || errno != ENOTDIR) return result;
  locate(path, from);
  locate(other, to);
  int exchange = flags == RENAME_EXCHANGE;
  int has_stray_slash = (path[strlen(path) - 1] == '/' && is_no_folder(from)) ||
                        (other[strlen(other) - 1] == '/' && is_no_folder(exchange ? to : from));
  errno = ENOTDIR;
  if (has_stray_slash && lies_below(to, from)) errno = EINVAL;
  if (has_stray_slash && lies_below(from, to)) errno = exchange ? EINVAL : ENOTEMPTY;
  return result;
}

static void call_on_path(int fd, int size) {
  static const int accesses[] = {O_RDONLY, O_WRONLY, O_RDWR, O_RDWR};
  static const int extras[] = {0,          O_CREAT,     O_CREAT, O_CREAT | O_EXCL, O_TRUNC, O_APPEND,
                               O_NOFOLLOW, O_DIRECTORY, O_SYNC};
  char path[16], other[16];
  struct stat status;
  draw_path(path);
  draw_path(other);
  int flags = ONE_OF(accesses);
  flags |= ONE_OF(extras);
  printf("%s %s %o: ", path, other, flags);
  switch (draw(18)) {
  case 0:
    SHOW(mkdir(path, 0755));
    break;
  case 1:
    SHOW(rmdir(path));
    break;
  case 2:
  case 3:
    SHOW(unlink(path));
    break;
  case 4:
  case 5:
    SHOW(rename_with_one_error(path, other, 0));
    break;
  case 6:
    SHOW(rename_with_one_error(path, other, size % 2 ? RENAME_EXCHANGE : RENAME_NOREPLACE));
    break;
  case 7:
    SHOW(link(path, other));
    break;
  case 8:
    SHOW(symlink(path, other));
    break;
  case 9:
    show_bytes(bytes, SHOW(readlink(path, bytes, 3)));
    break;
  case 10:
    SHOW(truncate(path, size));
    break;
  case 11:
    SHOW(chmod(path, 0700 | (size & 077)));
    break;
  case 12:
    if (SHOW(fstatat(AT_FDCWD, path, &status, size % 2 ? AT_SYMLINK_NOFOLLOW : 0)) == 0) show_status(&status);
    break;
  case 13:
    show_listing(path);
    break;
  default: {
    int opened = SHOW(open(path, flags, 0666));
    if (opened >= 0) dup2(opened, fd), close(opened);
  }
  }
}

static void call_on_descriptor(int fd, int size) {
  int offset = draw(sizeof bytes), other = FIRST_FD + draw(FD_COUNT);
  struct stat status;
  memset(bytes, 'a' + draw(26), size);
  printf("%d %d %d: ", fd, size, offset);
  switch (draw(11)) {
  case 0:
  case 1:
    SHOW(write(fd, bytes, size));
    break;
  case 2:
    SHOW(pwrite(fd, bytes, size, offset));
    break;
  case 3:
    show_bytes(bytes, SHOW(read(fd, bytes, size)));
    break;
  case 4:
    show_bytes(bytes, SHOW(pread(fd, bytes, size, offset)));
    break;
  case 5:
    SHOW(lseek(fd, offset, SEEK_SET));
    break;
  case 6:
    SHOW(ftruncate(fd, size));
    break;
  case 7:
    SHOW(fsync(fd));
    break;
  case 8:
    SHOW(copy_file_range(other, &(off_t){offset}, fd, NULL, size, 0));
    break;
  case 9:
    if (SHOW(fstat(fd, &status)) == 0) show_status(&status);
    break;
  default:
    store_through_mapping(fd, offset);
  }
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  seed = atoi(argv[1]);
  umask(022);
  closefrom(FIRST_FD);
  for (int left = atoi(argv[2]); left > 0; left--) {
    int fd = FIRST_FD + draw(FD_COUNT), size = 1 + draw(sizeof bytes - 1);
    (draw(3) ? call_on_path : call_on_descriptor)(fd, size);
  }
  return 0;
}
