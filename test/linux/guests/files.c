#include "cases.h"
#include <dirent.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

static int create(const char *path, const char *text) {
  int fd = MUST(open(path, O_RDWR | O_CREAT | O_TRUNC, 0644));
  MUST(write(fd, text, strlen(text)));
  return fd;
}

static void show_content(int fd) {
  char bytes[64];
  long count = MUST(pread(fd, bytes, sizeof bytes, 0));
  for (long at = 0; at < count; at++) putchar(bytes[at] ? bytes[at] : '0');
  puts("|");
}

static struct stat status(int fd) {
  struct stat result;
  MUST(fstat(fd, &result));
  return result;
}

static void enter(const char *folder) {
  MUST(mkdir(folder, 0755));
  MUST(chdir(folder));
}

static char *by_descriptor(int fd) {
  static char path[32];
  sprintf(path, "/proc/self/fd/%d", fd);
  return path;
}

CASE(paths_fail_with_the_right_error) {
  enter(__func__);
  create("file", "");
  MUST(mkdir("folder", 0755));
  MUST(symlink("loop", "loop"));
  MUST(symlink("nothing", "dangling"));
  MUST(symlink("folder", "to-folder"));
  char long_name[300] = {0};
  memset(long_name, 'n', 256);
  SHOW(open("", O_RDONLY));
  SHOW(open("file/", O_RDONLY));
  SHOW(open("file/..", O_RDONLY));
  SHOW(open("new/", O_CREAT | O_WRONLY, 0644));
  SHOW(open("folder", O_WRONLY));
  SHOW(open("loop", O_RDONLY));
  SHOW(open("to-folder", O_RDONLY | O_NOFOLLOW));
  SHOW(open("to-folder/", O_RDONLY | O_NOFOLLOW));
  SHOW(open("dangling", O_CREAT | O_EXCL | O_WRONLY, 0644));
  SHOW(open(long_name, O_RDONLY));
  SHOW(mkdir("dangling/", 0755));
  SHOW(rmdir("to-folder/"));
  SHOW(rmdir("folder/."));
  SHOW(unlink("folder"));
  SHOW(rename("folder", "folder/inner"));
  SHOW(rename("file", "folder"));
  SHOW(rename("folder", "file"));
  SHOW(link("folder", "again"));
  SHOW(openat(99, "file", O_RDONLY));
  SHOW(open("dangling", O_CREAT | O_WRONLY, 0644));
  SHOW(access("nothing", F_OK));
}

CASE(a_deleted_file_lives_while_it_is_open) {
  enter(__func__);
  int fd = create("file", "still");
  MUST(unlink("file"));
  SHOW(status(fd).st_nlink);
  SHOW(write(fd, " here", 5));
  show_content(MUST(open(by_descriptor(fd), O_RDONLY)));
  char target[4096] = {0};
  MUST(readlink(by_descriptor(fd), target, sizeof target));
  SHOW_TEXT(strrchr(target, '/'));
  SHOW(linkat(AT_FDCWD, by_descriptor(fd), AT_FDCWD, "back", AT_SYMLINK_FOLLOW));
}

CASE(the_working_directory_follows_a_rename_and_can_be_deleted) {
  enter(__func__);
  enter("before");
  MUST(rename("../before", "../after"));
  SHOW_TEXT(strrchr(getcwd(NULL, 0), '/'));
  MUST(rmdir("../after"));
  SHOW(syscall(SYS_getcwd, (char[4096]){0}, 4096));
  SHOW(open("file", O_CREAT | O_WRONLY, 0644));
  SHOW(chdir(".."));
}

CASE(positions_appends_and_holes) {
  enter(__func__);
  int fd = create("file", "abc");
  int appending = MUST(open("file", O_WRONLY | O_APPEND));
  SHOW(pwrite(appending, "d", 1, 0));
  SHOW(lseek(fd, 3, SEEK_END));
  SHOW(writev(fd, (struct iovec[]){{"e", 1}, {"", 0}, {"f", 1}}, 3));
  SHOW(lseek(fd, -20, SEEK_CUR));
  SHOW(lseek(fd, 9, SEEK_DATA));
  SHOW(read(appending, &(char){0}, 1));
  show_content(fd);
  MUST(ftruncate(fd, 2));
  SHOW(posix_fallocate(fd, 0, 6));
  show_content(fd);
  Pipe pipe = open_pipe(0);
  SHOW(lseek(pipe.reader, 0, SEEK_SET));
  SHOW(pread(pipe.reader, &(char){0}, 1, 0));
  SHOW(fsync(pipe.writer));
  SHOW(ftruncate(pipe.writer, 0));
  SHOW(pwrite(open("/dev/null", O_WRONLY), "x", 1, 7));
}

CASE(modes_and_times) {
  enter(__func__);
  umask(027);
  int fd = MUST(open("file", O_CREAT | O_RDWR, 0666));
  SHOW(status(fd).st_mode);
  MUST(futimens(fd, (struct timespec[]){{1, 2}, {-3, 4}}));
  MUST(utimensat(AT_FDCWD, "file", (struct timespec[]){{5, 6}, {0, UTIME_OMIT}}, 0));
  SHOW(status(fd).st_atim.tv_nsec);
  SHOW(status(fd).st_mtim.tv_sec);
  SHOW(futimens(fd, (struct timespec[]){{0, 1000000000}, {0, 0}}));
  put_byte(fd);
  SHOW(labs(status(fd).st_mtim.tv_sec - time(NULL)) < 60);
  int path = MUST(open("file", O_PATH));
  SHOW(status(path).st_size);
  SHOW(get_byte(path));
  SHOW(fchmod(path, 0));
}

CASE(a_long_listing_survives_deleting_as_it_goes) {
  enter(__func__);
  char name[200];
  for (int index = 0; index < 500; index++) {
    sprintf(name, "%0150d", index);
    close(create(name, ""));
  }
  DIR *folder = opendir(".");
  int deleted = 0;
  for (struct dirent *entry; (entry = readdir(folder));) deleted += unlink(entry->d_name) == 0;
  SHOW(deleted);
  rewinddir(folder);
  SHOW(readdir(folder) && readdir(folder) && !readdir(folder));
}

CASE(mappings_and_calls_see_each_other) {
  enter(__func__);
  int fd = create("file", "abcdef");
  char *shared = (char *)MUST(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0));
  char *private = (char *)MUST(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0));
  shared[0] = 'S';
  private[1] = 'P';
  MUST(pwrite(fd, "W", 1, 2));
  show_end(IN_CHILD(shared[3] = 'C'));
  SHOW(msync(shared, 4096, MS_SYNC));
  int reading = MUST(open("file", O_RDONLY));
  SHOW(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, reading, 0));
  SHOW(mprotect(mmap(NULL, 4096, PROT_READ, MAP_SHARED, reading, 0), 4096, PROT_WRITE));
  MUST(unlink("file"));
  MUST(ftruncate(fd, 5));
  show_content(fd);
  SHOW_TEXT(shared);
}

CASE(copies_inside_the_kernel) {
  enter(__func__);
  int from = create("from", "0123456789"), to = create("to", "");
  off_t offset = 2;
  SHOW(copy_file_range(from, &offset, to, NULL, 3, 0));
  SHOW(sendfile(to, from, &offset, 100));
  SHOW(offset);
  SHOW(copy_file_range(from, NULL, to, NULL, 3, 0));
  SHOW(copy_file_range(from, &(off_t){0}, from, &(off_t){2}, 5, 0));
  show_content(to);
  Pipe pipe = open_pipe(0);
  SHOW(sendfile(pipe.writer, from, &(off_t){7}, 100));
  SHOW(get_byte(pipe.reader));
}

static int set_lock(int fd, int command, int type, int start, int length) {
  return fcntl(fd, command, &(struct flock){.l_type = type, .l_start = start, .l_len = length});
}

static void show_holder(int fd, int start) {
  struct flock lock = {.l_type = F_WRLCK, .l_start = start, .l_len = 1};
  MUST(fcntl(fd, F_OFD_GETLK, &lock));
  printf("type %d from %ld for %ld, mine %d\n", lock.l_type, lock.l_start, lock.l_len, lock.l_pid == getpid());
}

CASE(record_locks_split_join_and_end_at_any_close) {
  enter(__func__);
  int fd = create("file", ""), observer = MUST(open("file", O_RDWR));
  MUST(set_lock(fd, F_SETLK, F_WRLCK, 0, 10));
  MUST(set_lock(fd, F_SETLK, F_WRLCK, 10, 0));
  MUST(set_lock(fd, F_SETLK, F_RDLCK, 4, 2));
  for (int start = 0; start < 12; start += 4) show_holder(observer, start);
  show_end(IN_CHILD(SHOW(set_lock(fd, F_SETLK, F_RDLCK, 4, 2)); SHOW(set_lock(fd, F_SETLK, F_RDLCK, 4, 3))));
  pid_t waiter = IN_CHILD(SHOW(set_lock(fd, F_SETLKW, F_WRLCK, 0, 1)));
  sleep_ms(20);
  close(open("file", O_RDONLY));
  show_end(waiter);
}

CASE(one_of_two_processes_that_wait_for_each_other_is_refused) {
  enter(__func__);
  int fd = create("file", "");
  Pipe ready = open_pipe(0);
  MUST(set_lock(fd, F_SETLK, F_WRLCK, 0, 1));
  pid_t child = IN_CHILD(set_lock(fd, F_SETLK, F_WRLCK, 1, 1); put_byte(ready.writer);
                         _exit(set_lock(fd, F_SETLKW, F_WRLCK, 0, 1) == -1 && errno == EDEADLK));
  get_byte(ready.reader);
  int refused = set_lock(fd, F_SETLKW, F_WRLCK, 1, 1) == -1 && errno == EDEADLK;
  close(fd);
  SHOW(refused + WEXITSTATUS(status_of(child, 0)));
}

CASE(flock_belongs_to_the_description) {
  enter(__func__);
  int first = create("file", ""), copy = dup(first), second = MUST(open("file", O_RDONLY));
  SHOW(flock(first, LOCK_EX));
  close(first);
  SHOW(flock(second, LOCK_SH | LOCK_NB));
  close(copy);
  SHOW(flock(second, LOCK_SH | LOCK_NB));
}

CASE(inotify_reports_changes_in_order) {
  enter(__func__);
  MUST(mkdir("folder", 0755));
  int watcher = MUST(inotify_init1(IN_NONBLOCK));
  SHOW(inotify_add_watch(watcher, "folder", IN_ALL_EVENTS));
  int fd = create("folder/file", "a");
  SHOW(inotify_add_watch(watcher, "folder/file", IN_ALL_EVENTS));
  put_byte(fd);
  MUST(fchmod(fd, 0600));
  close(fd);
  MUST(rename("folder/file", "folder/moved"));
  MUST(unlink("folder/moved"));
  MUST(mkdir("folder/inner", 0755));
  MUST(rmdir("folder/inner"));
  MUST(rmdir("folder"));
  SHOW(get_byte(watcher));
  _Alignas(struct inotify_event) char bytes[4096];
  for (char *at = bytes, *end = bytes + MUST(read(watcher, bytes, sizeof bytes)); at < end;) {
    struct inotify_event *event = (struct inotify_event *)at;
    printf("%d %x %s\n", event->wd, event->mask, event->len ? event->name : "");
    at += sizeof *event + event->len;
  }
}

CASE(a_fifo_joins_two_processes) {
  enter(__func__);
  MUST(mkfifo("fifo", 0644));
  SHOW(open("fifo", O_WRONLY | O_NONBLOCK));
  pid_t writer = IN_CHILD(put_byte(MUST(open("fifo", O_WRONLY))));
  int reader = MUST(open("fifo", O_RDONLY));
  SHOW(S_ISFIFO(status(reader).st_mode));
  SHOW(get_byte(reader));
  SHOW(get_byte(reader));
  show_end(writer);
}

CASE(a_sealed_memory_file_cannot_change) {
  int fd = MUST(memfd_create("sealed", MFD_ALLOW_SEALING));
  put_byte(fd);
  SHOW(fcntl(fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK));
  SHOW(pwrite(fd, "y", 1, 0));
  SHOW(write(fd, "z", 1));
  SHOW(ftruncate(fd, 0));
  SHOW(fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SEAL));
  SHOW(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fd, 0));
  SHOW(fcntl(fd, F_GET_SEALS));
  show_content(fd);
}

CASE(the_file_size_limit_shortens_a_write_and_then_signals) {
  enter(__func__);
  int fd = create("file", "");
  handle(SIGXFSZ, note_signal, 0);
  MUST(setrlimit(RLIMIT_FSIZE, &(struct rlimit){3, 3}));
  SHOW(write(fd, "abcde", 5));
  SHOW(write(fd, "de", 2));
  SHOW(handled);
}
