// Helpers for the guests that use sockets. They talk only to sockets of their own, on loopback.
#include "cases.h"
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>

typedef struct {
  union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_un path;
  };
  socklen_t length;
} Name;

typedef struct {
  int near, far;
} Pair;

static char buffer[1 << 20];

static inline Name ip(const char *address, in_port_t port) {
  Name name = {.v6 = {AF_INET6, port}, .length = sizeof name.v6};
  if (inet_pton(AF_INET6, address, &name.v6.sin6_addr)) return name;
  return (Name){.v4 = {AF_INET, port, {inet_addr(address)}}, .length = sizeof name.v4};
}

static inline Name name_of(int fd) {
  Name name = {.length = sizeof name.path};
  MUST(getsockname(fd, &name.any, &name.length));
  return name;
}

static inline in_port_t port_of(int fd) { return name_of(fd).v4.sin_port; }

static inline int bind_to(int fd, Name name) { return bind(fd, &name.any, name.length); }

static inline int connect_to(int fd, Name name) { return connect(fd, &name.any, name.length); }

static inline long send_to(int fd, const char *text, Name name) {
  return sendto(fd, text, strlen(text), 0, &name.any, name.length);
}

static inline int bound(int type, Name name) {
  int fd = MUST(socket(name.any.sa_family, type, 0));
  MUST(bind_to(fd, name));
  return fd;
}

static inline int listening(int type, Name name) {
  int fd = bound(type, name);
  MUST(listen(fd, 8));
  return fd;
}

static inline Pair pair_through(int listener, int type) {
  int near = MUST(socket(name_of(listener).any.sa_family, type, 0));
  MUST(connect_to(near, name_of(listener)));
  return (Pair){near, MUST(accept(listener, NULL, NULL))};
}

static inline int set(int fd, int level, int option, int value) {
  return setsockopt(fd, level, option, &value, sizeof value);
}

static inline int get(int fd, int level, int option) {
  int value;
  return getsockopt(fd, level, option, &value, &(socklen_t){sizeof value}) == -1 ? -1 : value;
}

static inline int count(int fd, int request) {
  int value;
  return ioctl(fd, request, &value) == -1 ? -1 : value;
}

static inline int has_peer(int fd) { return getpeername(fd, (void *)buffer, &(socklen_t){128}); }

static inline void await(int fd, int events) { MUST(poll(&(struct pollfd){fd, events, 0}, 1, -1)); }

static inline void show_events(int fd) {
  struct pollfd entry = {fd, POLLIN | POLLOUT | POLLRDHUP, 0};
  MUST(poll(&entry, 1, 0));
  printf("events %x\n", entry.revents);
}

static inline void show_received(int fd, size_t size, int flags) {
  long result = recv(fd, buffer, size, flags);
  show("recv", result);
  if (result > 0) printf("  %.*s\n", (int)(result < (long)size ? result : (long)size), buffer);
}

static inline void show_address(Name name) {
  const void *address = name.any.sa_family == AF_INET ? (void *)&name.v4.sin_addr : (void *)&name.v6.sin6_addr;
  printf("%s in %u bytes\n", inet_ntop(name.any.sa_family, address, buffer, 64), name.length);
}
