// Makes the calls whose numbers it is given, in any order and with arguments that make little sense.
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILDREN = 40, CALLS_EACH = 200, STRUCTS = 8, STRUCT_WORDS = 16 };
#define ONE_OF(list) (list)[random() % (sizeof(list) / sizeof *(list))]

// It lies apart from the program's own data, so that a long read cannot damage that.
static long (*structs)[STRUCT_WORDS];
// 127.0.0.1 in network order, and a port that reads the same in either order.
static const struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = 0x5050, .sin_addr = {0x0100007f}};

static long odd_value(void) {
  static const long edges[] = {-1, -100, 0x7fffffff, 1L << 31, 1L << 32, 1L << 53, 0x7fffffffffffffff, 4096, 65537};
  static const char *const paths[] = {"", ".", "file", "folder", "folder/inner", "/proc/self/fd/3", "/dev/null"};
  switch (random() % 10) {
  case 0:
    return ONE_OF(edges);
  case 1:
    return 1L << random() % 24;
  case 2:
    return (long)ONE_OF(paths);
  case 3:
    return random() % 4 ? (long)structs[random() % STRUCTS] : (long)&address;
  case 4:
    return (long)structs[random() % STRUCTS];
  case 5:
    return 0;
  case 6:
    return random() % 4;
  default:
    return random() % 20;
  }
}

static void open_one_of_each(void) {
  int ends[2], listener = socket(AF_INET, SOCK_STREAM, 0);
  bind(listener, &address, sizeof address);
  listen(listener, 8);
  if (connect(socket(AF_INET, SOCK_STREAM, 0), &address, sizeof address) == 0) accept(listener, NULL, NULL);
  socket(AF_INET6, SOCK_DGRAM, 0);
  socket(AF_NETLINK, SOCK_RAW, 0);
  socketpair(AF_UNIX, random() % 2 ? SOCK_STREAM : SOCK_DGRAM, 0, ends);
  if (pipe(ends)) exit(1);
  open("file", O_RDWR | O_CREAT, 0600);
  open(".", O_RDONLY);
  epoll_create1(0);
  eventfd(1, 0);
  timerfd_create(CLOCK_REALTIME, 0);
  inotify_init();
  memfd_create("memory", MFD_ALLOW_SEALING);
}

static void ignore(int signal) { (void)signal; }

static void make_calls(int count, char **numbers) {
  close_range(0, ~0U, 0);
  open_one_of_each();
  // A call that blocks is interrupted.
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
  for (int call = 0; call < CALLS_EACH; call++) {
    for (int word = 0; word < STRUCTS * STRUCT_WORDS; word++)
      structs[word / STRUCT_WORDS][word % STRUCT_WORDS] = odd_value();
    long first = random() % 2 ? random() % 17 : odd_value();
    syscall(atol(numbers[random() % count]), first, odd_value(), odd_value(), odd_value(), odd_value(), odd_value());
  }
}

int main(int count, char **words) {
  // On a real machine these calls would do real harm.
  if (!getenv("WEFT_NODE_ID")) return 2;
  structs = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int round = 0; round < CHILDREN; round++) {
    unsigned seed;
    if (getrandom(&seed, sizeof seed, 0) < 0) return 2;
    srandom(seed);
    pid_t child = fork();
    if (child == 0) make_calls(count - 1, words + 1), _exit(0);
    sleep(2);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
  }
  puts("done");
  return 0;
}
