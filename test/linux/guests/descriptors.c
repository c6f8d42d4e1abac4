#include "cases.h"
#include <dirent.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

static void show_open_descriptors(void) {
  DIR *folder = opendir("/proc/self/fd");
  for (struct dirent *entry; (entry = readdir(folder));) printf("%s ", entry->d_name);
  puts("");
  closedir(folder);
}

CASE(the_lowest_free_number_comes_first) {
  SHOW(dup(1));
  SHOW(dup(1));
  SHOW(close(3));
  SHOW(close(3));
  SHOW(eventfd(0, 0));
  SHOW(fcntl(1, F_DUPFD, 40));
  SHOW(fcntl(1, F_DUPFD_CLOEXEC, 40));
  show_open_descriptors();
}

CASE(any_number_can_be_taken_over_or_closed) {
  for (int fd = 3; fd < 1024; fd++) MUST(dup2(1, fd));
  SHOW(write(1023, "last\n", 5));
  SHOW(syscall(SYS_close_range, 5, ~0U, 0));
  SHOW(syscall(SYS_close_range, 4, 4, CLOSE_RANGE_CLOEXEC));
  SHOW(fcntl(4, F_GETFD));
  show_open_descriptors();
  SHOW(dup2(3, 3));
  SHOW(dup3(3, 3, 0));
  SHOW(dup2(50, 3));
  SHOW(dup2(3, -1));
}

CASE(duplicates_share_status_flags_but_not_close_on_exec) {
  Pipe channel = open_pipe(O_CLOEXEC);
  int duplicate = dup(channel.reader);
  fcntl(duplicate, F_SETFL, O_NONBLOCK | O_RDWR);
  SHOW(fcntl(channel.reader, F_GETFL));
  SHOW(fcntl(channel.writer, F_GETFL));
  SHOW(fcntl(channel.reader, F_GETFD));
  SHOW(fcntl(duplicate, F_GETFD));
  ioctl(duplicate, FIONBIO, &(int){0});
  ioctl(duplicate, FIOCLEX);
  SHOW(fcntl(channel.reader, F_GETFL));
  SHOW(fcntl(duplicate, F_GETFD));
}

CASE(the_limit_on_open_files_holds) {
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){4, 4});
  SHOW(pipe((int[2]){0}));
  SHOW(dup(1));
  SHOW(dup(1));
  SHOW(dup2(1, 4));
  SHOW(fcntl(1, F_DUPFD, 4));
}

CASE(a_pipe_holds_a_bounded_number_of_bytes) {
  static char bytes[100000];
  Pipe channel = open_pipe(O_NONBLOCK);
  int queued_bytes;
  SHOW(fcntl(channel.writer, F_GETPIPE_SZ));
  SHOW(write(channel.writer, bytes, sizeof bytes));
  SHOW(read(channel.reader, bytes, 10));
  SHOW(write(channel.writer, bytes, 100));
  SHOW(ioctl(channel.reader, FIONREAD, &queued_bytes) + queued_bytes);
  SHOW(read(channel.reader, bytes, sizeof bytes));
  SHOW(read(channel.reader, bytes, 1));
  SHOW(read(channel.reader, bytes, 0));
}

CASE(a_large_write_waits_for_its_reader) {
  static unsigned char bytes[3 << 20];
  for (size_t index = 0; index < sizeof bytes; index++) bytes[index] = index % 251;
  Pipe channel = open_pipe(0);
  pid_t child = IN_CHILD(SHOW(write(channel.writer, bytes, sizeof bytes)));
  close(channel.writer);
  unsigned long hash = 0;
  for (long count; (count = read(channel.reader, bytes, 50000)) > 0;) {
    for (long index = 0; index < count; index++) hash = hash * 31 + bytes[index];
  }
  show_end(child);
  SHOW(hash);
}

CASE(a_pipe_without_readers_raises_sigpipe) {
  Pipe channel = open_pipe(0);
  close(channel.reader);
  show_end(IN_CHILD(put_byte(channel.writer)));
  signal(SIGPIPE, SIG_IGN);
  SHOW(write(channel.writer, "x", 1));
}

CASE(a_pipe_goes_one_way_and_cannot_seek) {
  Pipe channel = open_pipe(0);
  struct stat status;
  SHOW(get_byte(channel.writer));
  SHOW(write(channel.reader, "x", 1));
  SHOW(lseek(channel.reader, 0, SEEK_SET));
  SHOW(pwrite(channel.writer, "x", 1, 0));
  SHOW(fsync(channel.writer));
  SHOW(isatty(channel.reader));
  SHOW(fstat(channel.reader, &status) + status.st_mode);
}

CASE(vectors_gather_and_scatter) {
  Pipe channel = open_pipe(0);
  char first[3] = "", second[9] = "";
  SHOW(writev(channel.writer, (struct iovec[]){{"abc", 3}, {NULL, 0}, {"de", 2}}, 3));
  SHOW(readv(channel.reader, (struct iovec[]){{first, 2}, {second, 8}}, 2));
  SHOW_TEXT(first);
  SHOW_TEXT(second);
}

CASE(opening_a_fifo_waits_for_the_other_end) {
  SHOW(mkfifo("fifo", 0600));
  SHOW(open("fifo", O_WRONLY | O_NONBLOCK));
  pid_t child = IN_CHILD(put_byte(open("fifo", O_WRONLY)));
  int reader = open("fifo", O_RDONLY);
  SHOW(get_byte(reader));
  SHOW(get_byte(reader));
  show_end(child);
}

CASE(a_pipe_can_be_opened_again_through_dev_fd) {
  Pipe channel = open_pipe(0);
  char target[6] = "";
  SHOW(readlink("/proc/self/fd/4", target, 5));
  SHOW_TEXT(target);
  put_byte(MUST(open("/dev/fd/4", O_WRONLY)));
  SHOW(get_byte(channel.reader));
}

CASE(memory_devices_behave_as_named) {
  const char *paths[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/urandom"};
  for (int index = 0; index < 4; index++) {
    static char bytes[200001];
    struct stat status;
    int fd = MUST(open(paths[index], O_RDWR));
    SHOW(read(fd, bytes, sizeof bytes));
    SHOW(memcmp(bytes, bytes + 100000, 100000) == 0);
    SHOW(write(fd, "", 1));
    SHOW(lseek(fd, 0, SEEK_SET));
    SHOW(fstat(fd, &status) + status.st_mode);
    SHOW(minor(status.st_rdev));
  }
  SHOW(*(char *)MUST(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, open("/dev/zero", O_RDONLY), 0)));
}
