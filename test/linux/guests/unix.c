#include "sockets.h"

static Pair open_pair(int type) {
  int fds[2];
  MUST(socketpair(AF_UNIX, type, 0, fds));
  return (Pair){fds[0], fds[1]};
}

static Name path(const char *text) {
  Name name = {.path = {AF_UNIX}, .length = sizeof name.path};
  strcpy(name.path.sun_path, text);
  return name;
}

static int stream(void) { return MUST(socket(AF_UNIX, SOCK_STREAM, 0)); }

typedef struct {
  struct cmsghdr header;
  int fds[4];
} Rights;

static long send_rights(int fd, char *text, int count, int passed) {
  Rights rights = {{CMSG_LEN(count * sizeof(int)), SOL_SOCKET, SCM_RIGHTS}, {passed, passed, passed, passed}};
  struct iovec part = {text, strlen(text)};
  return sendmsg(fd, &(struct msghdr){NULL, 0, &part, 1, &rights, CMSG_SPACE(count * sizeof(int)), 0}, 0);
}

static int receive_rights(int fd, size_t room, int flags) {
  Rights rights = {.fds = {-1}};
  struct msghdr message = {NULL, 0, &(struct iovec){buffer, 64}, 1, &rights, room, 0};
  SHOW(recvmsg(fd, &message, flags));
  printf("control %zu, flags %x, fd %d\n", message.msg_controllen, message.msg_flags & MSG_CTRUNC, rights.fds[0]);
  return rights.fds[0];
}

CASE(a_path_names_a_listener_until_it_is_unlinked) {
  SHOW(connect_to(stream(), path("socket")));
  int listener = listening(SOCK_STREAM, path("socket"));
  SHOW(bind_to(stream(), path("socket")));
  SHOW(connect_to(socket(AF_UNIX, SOCK_DGRAM, 0), path("socket")));
  Pair pair = pair_through(listener, SOCK_STREAM);
  SHOW(name_of(pair.near).length);
  SHOW(name_of(pair.far).length);
  SHOW(connect_to(pair.near, path("socket")));
  close(listener);
  SHOW(connect_to(stream(), path("socket")));
  SHOW(unlink("socket"));
}

CASE(an_abstract_name_goes_with_its_socket) {
  int listener = listening(SOCK_STREAM, (Name){.path = {AF_UNIX}, .length = sizeof(sa_family_t)});
  Name name = name_of(listener);
  SHOW(name.length);
  SHOW(bind_to(stream(), name));
  int fd = stream();
  SHOW(connect_to(fd, name));
  close(listener);
  show_received(fd, 8, 0);
  SHOW(bind_to(stream(), name));
}

CASE(a_full_backlog_makes_connect_wait) {
  int listener = bound(SOCK_STREAM, path("busy"));
  listen(listener, 0);
  for (int round = 0; round < 2; round++)
    SHOW(connect_to(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0), path("busy")));
  pid_t child = IN_CHILD(sleep_ms(5); accept(listener, NULL, NULL));
  SHOW(connect_to(stream(), path("busy")));
  show_end(child);
  unlink("busy");
}

CASE(a_stream_joins_writes_and_the_other_types_do_not) {
  int types[] = {SOCK_STREAM, SOCK_DGRAM, SOCK_SEQPACKET};
  for (int index = 0; index < 3; index++) {
    Pair pair = open_pair(types[index] | SOCK_NONBLOCK);
    write(pair.near, "abc", 3);
    write(pair.near, "def", 3);
    SHOW(count(pair.far, FIONREAD));
    show_received(pair.far, 8, MSG_PEEK);
    show_received(pair.far, 2, 0);
    show_received(pair.far, 8, 0);
    close(pair.near);
    show_events(pair.far);
    show_received(pair.far, 8, 0);
    SHOW(send(pair.far, "x", 1, MSG_NOSIGNAL));
  }
}

CASE(shutdown_and_close_reach_the_peer_at_once) {
  Pair pair = open_pair(SOCK_STREAM);
  show_events(stream());
  shutdown(pair.near, SHUT_WR);
  show_events(pair.far);
  put_byte(pair.far);
  close(pair.near);
  show_events(pair.far);
  show_received(pair.far, 8, 0);
  show_received(pair.far, 8, 0);
  put_byte(pair.far);
}

CASE(a_large_write_waits_for_the_reader) {
  Pair pair = open_pair(SOCK_STREAM);
  pid_t child = IN_CHILD(_exit(write(pair.near, buffer, sizeof buffer) != sizeof buffer));
  SHOW(recv(pair.far, buffer, sizeof buffer, MSG_WAITALL));
  show_end(child);
  while (send(pair.near, buffer, 10000, MSG_DONTWAIT) > 0) continue;
  show_events(pair.near);
}

CASE(descriptors_travel_with_their_byte) {
  Pair pair = open_pair(SOCK_STREAM);
  Pipe channel = open_pipe(O_NONBLOCK);
  write(pair.near, "before", 6);
  SHOW(send_rights(pair.near, "with", 1, channel.writer));
  write(pair.near, "after", 5);
  close(channel.writer);
  SHOW(get_byte(channel.reader));
  int passed = receive_rights(pair.far, sizeof(Rights), MSG_CMSG_CLOEXEC);
  SHOW(fcntl(passed, F_GETFD));
  put_byte(passed);
  SHOW(get_byte(channel.reader));
  receive_rights(pair.far, sizeof(Rights), 0);
  SHOW(send_rights(pair.near, "x", 1, 99));
}

CASE(descriptors_that_nobody_takes_are_closed) {
  for (int way = 0; way < 3; way++) {
    Pair pair = open_pair(SOCK_STREAM);
    Pipe channel = open_pipe(O_NONBLOCK);
    send_rights(pair.near, "x", 4, channel.writer);
    close(channel.writer);
    if (way == 0) get_byte(pair.far);
    if (way == 1) close(pair.far);
    if (way == 2) close(receive_rights(pair.far, CMSG_LEN(sizeof(int)), 0));
    SHOW(get_byte(channel.reader));
  }
}

CASE(a_datagram_names_its_sender) {
  int sender = bound(SOCK_DGRAM, path("from")), receiver = bound(SOCK_DGRAM, path("to"));
  SHOW(write(sender, "x", 1));
  SHOW(send_to(sender, "hello", path("to")));
  Name from = {.length = sizeof from.path};
  SHOW(recvfrom(receiver, buffer, 64, 0, &from.any, &from.length));
  printf("%s in %u bytes\n", from.path.sun_path, from.length);
  unlink("from");
  unlink("to");
}

CASE(a_listener_learns_who_connected) {
  int listener = listening(SOCK_STREAM, path("who"));
  pid_t child = IN_CHILD(connect_to(stream(), path("who")));
  struct ucred peer;
  SHOW(getsockopt(accept(listener, NULL, NULL), SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}));
  SHOW(peer.pid == child && peer.uid == getuid() && peer.gid == getgid());
  SHOW(set(listener, IPPROTO_TCP, TCP_NODELAY, 1));
  show_end(child);
  unlink("who");
}

CASE(a_blocked_writer_hears_that_its_reader_left_data_unread) {
  int fds[2];
  MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
  pid_t child = IN_CHILD({
    close(fds[0]);
    while (send(fds[1], buffer, 4096, MSG_DONTWAIT) > 0) continue;
    SHOW(send(fds[1], "x", 1, MSG_NOSIGNAL));
  });
  sleep_ms(200);
  close(fds[0]);
  show_end(child);
}

CASE(input_signals_the_owner_of_an_asynchronous_socket) {
  int fds[2];
  MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
  sigset_t input = set_of(SIGIO);
  mask(SIG_BLOCK, SIGIO);
  SHOW(ioctl(fds[0], FIOASYNC, &(int){1}));
  MUST(fcntl(fds[0], F_SETOWN, getpid()));
  SHOW(fcntl(fds[0], F_GETOWN) == getpid() && fcntl(fds[0], F_GETFL) & O_ASYNC);
  SHOW(sigtimedwait(&input, NULL, &(struct timespec){0, 1000}));
  put_byte(fds[1]);
  SHOW(sigwaitinfo(&input, NULL));
}
