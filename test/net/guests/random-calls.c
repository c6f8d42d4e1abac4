// random-calls SEED: seeded sequences of calls on both ends of connections with small buffers. They all go in step, so
// that one wait lets every packet settle. Nothing that is printed depends on how much a buffer holds.
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAIRS = 200, STEPS = 8, ROUNDS = 10, ROUND_US = 30000, BUFFER_BYTES = 8192 };
enum { SEND, FILL, PEEK, DRAIN, POLL, ERROR, PEER, STOP_READING, STOP_WRITING, CLOSE, ABORT };
static const char *NAMES[] = {"send", "fill",    "peek",    "drain", "poll", "error",
                              "peer", "shut-rd", "shut-wr", "close", "abort"};
static const int CALLS[] = {SEND, SEND,  FILL, FILL,         PEEK,         DRAIN,        DRAIN, DRAIN, POLL,
                            POLL, ERROR, PEER, STOP_READING, STOP_WRITING, STOP_WRITING, CLOSE, CLOSE, ABORT};

static struct pair {
  int fds[2], side, call, result, is_over;
  long sent[2], received[2];
  char told[512];
} pairs[PAIRS];
static char bytes[4096];

static int outcome(long result) { return result < 0 ? -errno : result > 0; }

static int transfer(struct pair *pair, int is_send, int size) {
  int side = pair->side, fd = pair->fds[side];
  long count = is_send ? send(fd, bytes, size, MSG_NOSIGNAL) : recv(fd, bytes, size, 0);
  if (count > 0) (is_send ? pair->sent : pair->received)[side] += count;
  return outcome(count);
}

static int perform(struct pair *pair) {
  int fd = pair->fds[pair->side], result;
  struct pollfd entry = {fd, POLLIN | POLLOUT | POLLRDHUP, 0};
  switch (pair->call) {
  case SEND:
    return transfer(pair, 1, 10);
  case FILL:
  case DRAIN:
    while ((result = transfer(pair, pair->call == FILL, sizeof bytes)) > 0) continue;
    return result;
  case PEEK:
    return outcome(recv(fd, bytes, 1, MSG_PEEK));
  case POLL:
    poll(&entry, 1, 0);
    return entry.revents;
  case ERROR:
    getsockopt(fd, SOL_SOCKET, SO_ERROR, &result, &(socklen_t){sizeof result});
    return -result;
  case PEER:
    return outcome(getpeername(fd, (void *)bytes, &(socklen_t){128}));
  case STOP_READING:
  case STOP_WRITING:
    return outcome(shutdown(fd, pair->call == STOP_READING ? SHUT_RD : SHUT_WR));
  default:
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){pair->call == ABORT, 0}, sizeof(struct linger));
    pair->fds[pair->side] = -1;
    return outcome(close(fd));
  }
}

static void tell(struct pair *pair) {
  long received = pair->received[pair->side], sent = pair->sent[!pair->side];
  const char *share = pair->call != DRAIN ? "" : received == sent ? " all" : received ? " some" : " none";
  char *end = pair->told + strlen(pair->told);
  end += sprintf(end, "%c.%s%s ", "ab"[pair->side], NAMES[pair->call], share);
  if (pair->result < 0) sprintf(end, "%s; ", strerrorname_np(-pair->result));
  else sprintf(end, "%x; ", pair->result);
}

static int small_socket(void) {
  int fd = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){BUFFER_BYTES}, sizeof(int));
  setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){BUFFER_BYTES}, sizeof(int));
  setsockopt(fd, SOL_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  // Loopback's own segments are larger than these buffers.
  setsockopt(fd, SOL_TCP, TCP_MAXSEG, &(int){1460}, sizeof(int));
  return fd;
}

int main(int count, char **args) {
  unsigned seed = count > 1 ? atoi(args[1]) : 1;
  struct sockaddr_in name = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  int listener = small_socket();
  if (bind(listener, (void *)&name, sizeof name) || listen(listener, 1)) return 1;
  getsockname(listener, (void *)&name, &(socklen_t){sizeof name});
  for (struct pair *pair = pairs; pair < pairs + PAIRS; pair++) {
    if (connect(pair->fds[0] = small_socket(), (void *)&name, sizeof name)) return 1;
    fcntl(pair->fds[0], F_SETFL, O_NONBLOCK);
    pair->fds[1] = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
  }
  for (int turn = 0; turn < STEPS * ROUNDS; turn++) {
    for (struct pair *pair = pairs; pair < pairs + PAIRS; pair++) {
      if (turn % ROUNDS == 0) {
        pair->side = rand_r(&seed) % 2;
        pair->side ^= pair->fds[pair->side] < 0;
        pair->call = CALLS[rand_r(&seed) % (sizeof CALLS / sizeof *CALLS)];
        pair->is_over = pair->fds[pair->side] < 0;
      }
      if (pair->is_over) continue;
      pair->result = perform(pair);
      int goes_on = (pair->call == FILL || pair->call == DRAIN) && pair->result == -EAGAIN;
      if ((pair->is_over = !goes_on || turn % ROUNDS == ROUNDS - 1)) tell(pair);
    }
    usleep(ROUND_US);
  }
  for (struct pair *pair = pairs; pair < pairs + PAIRS; pair++) puts(pair->told);
}
