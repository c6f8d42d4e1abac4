#include "sockets.h"

static int tcp(void) { return MUST(socket(AF_INET, SOCK_STREAM, 0)); }

static Pair open_pair(void) { return pair_through(listening(SOCK_STREAM, ip("127.0.0.1", 0)), SOCK_STREAM); }

static void abort_connection(int fd) {
  MUST(setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger)));
  close(fd);
}

CASE(an_unconnected_socket_refuses_all_traffic) {
  int fd = tcp();
  show_events(fd);
  SHOW(recv(fd, buffer, 1, 0));
  SHOW(send(fd, "x", 1, MSG_NOSIGNAL));
  SHOW(accept(fd, NULL, NULL));
  SHOW(has_peer(fd));
  SHOW(shutdown(fd, SHUT_RDWR));
  SHOW(shutdown(fd, 7));
  SHOW(listen(open_pipe(0).reader, 1));
  show_address(name_of(fd));
}

CASE(bad_arguments_are_refused) {
  SHOW(socket(AF_INET, SOCK_STREAM, IPPROTO_UDP));
  SHOW(socket(AF_INET, SOCK_STREAM | 0x100, 0));
  SHOW(socket(999, SOCK_STREAM, 0));
  SHOW(socketpair(AF_INET, SOCK_STREAM, 0, (int[2]){0}));
  Name name = ip("127.0.0.1", 0);
  SHOW(bind(tcp(), &name.any, 8));
  SHOW(bind_to(tcp(), ip("::1", 0)));
  SHOW(bind_to(bound(SOCK_STREAM, name), name));
  SHOW(bind(tcp(), (void *)8, 16));
}

CASE(a_port_without_a_listener_refuses) {
  Name closed = name_of(bound(SOCK_STREAM, ip("127.0.0.1", 0)));
  SHOW(connect_to(tcp(), closed));
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  SHOW(connect_to(fd, closed));
  await(fd, POLLOUT);
  show_events(fd);
  SHOW(get(fd, SOL_SOCKET, SO_ERROR));
  SHOW(get(fd, SOL_SOCKET, SO_ERROR));
  SHOW(connect_to(fd, closed));
}

CASE(connect_reports_success_once) {
  int listener = listening(SOCK_STREAM | SOCK_NONBLOCK, ip("127.0.0.1", 0));
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  SHOW(accept(listener, NULL, NULL));
  SHOW(connect_to(fd, name_of(listener)));
  await(fd, POLLOUT);
  SHOW(connect_to(fd, name_of(listener)));
  SHOW(connect_to(fd, name_of(listener)));
  await(listener, POLLIN);
  show_events(listener);
  int accepted = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
  SHOW(fcntl(accepted, F_GETFL));
  SHOW(fcntl(accepted, F_GETFD));
}

CASE(reads_can_peek_wait_for_all_or_not_wait) {
  Pair pair = open_pair();
  show_received(pair.far, 8, MSG_DONTWAIT);
  pid_t child = IN_CHILD(write(pair.near, "abc", 3); sleep_ms(5); write(pair.near, "defgh", 5));
  show_received(pair.far, 2, MSG_PEEK);
  show_received(pair.far, 4, MSG_PEEK | MSG_WAITALL);
  show_received(pair.far, 6, MSG_WAITALL);
  show_end(child);
  SHOW(count(pair.far, FIONREAD));
  close(pair.near);
  show_received(pair.far, 6, MSG_WAITALL);
}

CASE(a_half_closed_connection_flows_one_way) {
  Pair pair = open_pair();
  shutdown(pair.near, SHUT_WR);
  SHOW(send(pair.near, "x", 1, MSG_NOSIGNAL));
  show_received(pair.far, 8, 0);
  show_events(pair.far);
  write(pair.far, "late", 4);
  show_received(pair.near, 8, 0);
  shutdown(pair.far, SHUT_WR);
  show_received(pair.near, 8, 0);
  show_events(pair.near);
  SHOW(has_peer(pair.near));
}

CASE(a_reset_is_reported_once_after_the_data_before_it) {
  Pair pair = open_pair();
  write(pair.far, "last", 4);
  await(pair.near, POLLIN);
  abort_connection(pair.far);
  await(pair.near, 0);
  show_events(pair.near);
  for (int round = 0; round < 3; round++) show_received(pair.near, 8, 0);
  show_events(pair.near);
  SHOW(has_peer(pair.near));
  SHOW(shutdown(pair.near, SHUT_WR));
  SHOW(send(pair.near, "x", 1, MSG_NOSIGNAL));
}

CASE(closing_with_unread_data_resets) {
  Pair pair = open_pair();
  put_byte(pair.near);
  await(pair.far, POLLIN);
  close(pair.far);
  await(pair.near, 0);
  SHOW(send(pair.near, "x", 1, 0));
}

CASE(the_second_write_to_a_closed_peer_raises_sigpipe) {
  Pair pair = open_pair();
  close(pair.far);
  await(pair.near, POLLIN);
  SHOW(write(pair.near, "x", 1));
  await(pair.near, 0);
  show_received(pair.near, 8, 0);
  SHOW(write(pair.near, "x", 1));
}

CASE(closing_a_listener_resets_what_it_never_accepted) {
  int listener = listening(SOCK_STREAM, ip("127.0.0.1", 0)), fd = tcp();
  MUST(connect_to(fd, name_of(listener)));
  await(listener, POLLIN);
  close(listener);
  show_received(fd, 8, 0);
}

CASE(a_writer_is_held_back_until_the_reader_catches_up) {
  Pair pair = open_pair();
  long sent = 0, received = 0, result;
  while ((result = send(pair.near, buffer, sizeof buffer, MSG_DONTWAIT)) > 0) sent += result;
  show("send", result);
  SHOW(count(pair.near, TIOCOUTQ) > 0);
  pid_t child = IN_CHILD(for (int round = 0; round < 16; round++) sent -= write(pair.near, buffer, sizeof buffer));
  close(pair.near);
  while ((result = read(pair.far, buffer, 50000)) > 0) received += result;
  SHOW(received - sent);
  show_end(child);
}

CASE(timeouts_and_signals_end_a_wait) {
  int listener = listening(SOCK_STREAM, ip("127.0.0.1", 0));
  Pair pair = pair_through(listener, SOCK_STREAM);
  struct timeval timeout = {0, 20000};
  setsockopt(pair.far, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  show_received(pair.far, 8, 0);
  SHOW(accept(listener, NULL, NULL));
  keep_interrupting(note_signal, 0);
  show_received(pair.near, 8, 0);
}

CASE(a_port_is_shared_only_by_consent) {
  int options[] = {SO_KEEPALIVE, SO_REUSEADDR, SO_REUSEPORT};
  for (int index = 0; index < 3; index++) {
    int first = tcp(), second = tcp();
    set(first, SOL_SOCKET, options[index], 1);
    set(second, SOL_SOCKET, options[index], 1);
    MUST(bind_to(first, ip("127.0.0.1", 0)));
    SHOW(bind_to(second, name_of(first)));
    SHOW(listen(first, 1));
    if (index > 0) SHOW(listen(second, 1));
  }
}

CASE(an_ipv6_socket_takes_ipv4_as_mapped_addresses) {
  int listener = listening(SOCK_STREAM, ip("::ffff:127.0.0.1", 0));
  SHOW(set(listener, IPPROTO_IPV6, IPV6_V6ONLY, 1));
  SHOW(bind_to(tcp(), ip("127.0.0.1", port_of(listener))));
  SHOW(connect_to(tcp(), ip("127.0.0.1", port_of(listener))));
  Name peer = {.length = sizeof peer.path};
  show_address(name_of(accept(listener, &peer.any, &peer.length)));
  show_address(peer);
}

CASE(options_read_back_and_pass_to_accepted_sockets) {
  int listener = listening(SOCK_STREAM, ip("127.0.0.1", 0));
  set(listener, IPPROTO_TCP, TCP_NODELAY, 5);
  set(listener, SOL_SOCKET, SO_KEEPALIVE, 1);
  set(listener, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set(listener, SOL_SOCKET, SO_RCVBUF, 20000);
  int fd = pair_through(listener, SOCK_STREAM).far;
  SHOW(get(fd, IPPROTO_TCP, TCP_NODELAY));
  SHOW(get(fd, SOL_SOCKET, SO_KEEPALIVE));
  SHOW(get(fd, IPPROTO_TCP, TCP_KEEPIDLE));
  SHOW(get(fd, SOL_SOCKET, SO_RCVBUF));
  SHOW(get(fd, SOL_SOCKET, SO_TYPE));
  SHOW(get(fd, SOL_SOCKET, SO_DOMAIN));
  SHOW(get(fd, SOL_SOCKET, SO_PROTOCOL));
  SHOW(get(listener, SOL_SOCKET, SO_ACCEPTCONN));
  SHOW(get(fd, IPPROTO_TCP, TCP_INFO) & 0xff);
  SHOW(set(fd, IPPROTO_TCP, TCP_KEEPIDLE, 0));
  SHOW(set(fd, SOL_SOCKET, SO_TYPE, 1));
  SHOW(set(fd, IPPROTO_IPV6, IPV6_V6ONLY, 1));
  SHOW(setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, "", 1));
}

CASE(data_after_a_full_shutdown_resets_its_receiver) {
  Pair pair = pair_through(listening(SOCK_STREAM, ip("127.0.0.1", 0)), SOCK_STREAM);
  MUST(shutdown(pair.near, SHUT_RDWR));
  await(pair.far, POLLIN);
  put_byte(pair.far);
  await(pair.far, POLLERR);
  show_received(pair.near, 1, 0);
}

CASE(a_clients_port_stays_taken_in_time_wait) {
  Pair pair = pair_through(listening(SOCK_STREAM, ip("127.0.0.1", 0)), SOCK_STREAM);
  Name name = name_of(pair.near);
  close(pair.near);
  await(pair.far, POLLIN);
  close(pair.far);
  sleep_ms(20);
  int fd = tcp();
  MUST(set(fd, SOL_SOCKET, SO_REUSEADDR, 1));
  SHOW(bind_to(fd, name));
}

CASE(a_reset_loses_what_the_closer_had_not_sent) {
  Pair pair = pair_through(listening(SOCK_STREAM, ip("127.0.0.1", 0)), SOCK_STREAM);
  long sent = MUST(send(pair.far, buffer, sizeof buffer, MSG_DONTWAIT)), received = 0;
  close(pair.far);
  put_byte(pair.near);
  await(pair.near, POLLERR);
  for (long count; (count = recv(pair.near, buffer, sizeof buffer, 0)) > 0;) received += count;
  SHOW(received > 0 && received < sent);
}

CASE(a_free_bind_takes_any_address) {
  int fd = tcp();
  SHOW(bind_to(fd, ip("192.0.2.1", 0)));
  SHOW(set(fd, IPPROTO_IP, IP_FREEBIND, 1));
  SHOW(bind_to(fd, ip("192.0.2.1", 0)));
}
