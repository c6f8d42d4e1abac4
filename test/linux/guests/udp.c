#include "sockets.h"
#include <ifaddrs.h>
#include <net/if.h>

static int udp(void) { return bound(SOCK_DGRAM, ip("127.0.0.1", 0)); }

CASE(datagrams_keep_their_bounds_and_name_their_sender) {
  int sender = socket(AF_INET, SOCK_DGRAM, 0), receiver = udp();
  SHOW(write(sender, "x", 1));
  const char *texts[] = {"first", "", "truncated", "truncated", "last"};
  for (int index = 0; index < 5; index++) SHOW(send_to(sender, texts[index], name_of(receiver)));
  show_address(name_of(sender));
  show_received(receiver, 2, MSG_PEEK);
  SHOW(count(receiver, FIONREAD));
  show_received(receiver, 64, MSG_WAITALL);
  show_received(receiver, 64, 0);
  show_received(receiver, 3, MSG_TRUNC);
  Name from;
  struct msghdr message = {&from, sizeof from.path, &(struct iovec){buffer, 3}, 1, NULL, 0, 0};
  SHOW(recvmsg(receiver, &message, 0));
  SHOW(message.msg_flags);
  from.length = message.msg_namelen;
  show_address(from);
  SHOW(from.v4.sin_port == port_of(sender));
  show_received(receiver, 64, 0);
  show_received(receiver, 64, MSG_DONTWAIT);
}

CASE(a_datagram_has_a_largest_size) {
  int sender = udp();
  MUST(connect_to(sender, name_of(udp())));
  SHOW(write(sender, buffer, 65507));
  SHOW(write(sender, buffer, 65508));
  SHOW(listen(sender, 1));
  SHOW(accept(sender, NULL, NULL));
}

CASE(a_connected_socket_hears_only_its_peer_and_strangers_are_refused) {
  int own = udp(), peer = udp(), stranger = udp();
  MUST(connect_to(own, name_of(peer)));
  MUST(connect_to(stranger, name_of(own)));
  put_byte(stranger);
  await(stranger, 0);
  show_events(stranger);
  show_received(stranger, 8, 0);
  show_events(stranger);
  send_to(peer, "peer", name_of(own));
  show_received(own, 8, 0);
}

CASE(disconnecting_gives_up_a_port_that_was_not_chosen) {
  int fd = socket(AF_INET, SOCK_DGRAM, 0);
  MUST(connect_to(fd, name_of(udp())));
  show_address(name_of(fd));
  SHOW(connect_to(fd, (Name){.any = {AF_UNSPEC}, .length = sizeof(struct sockaddr)}));
  show_address(name_of(fd));
  SHOW(port_of(fd));
  SHOW(has_peer(fd));
}

CASE(batches_go_and_come_in_one_call) {
  int sender = udp(), receiver = udp();
  MUST(connect_to(sender, name_of(receiver)));
  struct iovec parts[4];
  struct mmsghdr batch[4];
  for (int index = 0; index < 4; index++) {
    parts[index] = (struct iovec){buffer, index + 1};
    batch[index] = (struct mmsghdr){.msg_hdr = {.msg_iov = &parts[index], .msg_iovlen = 1}};
  }
  SHOW(recvmmsg(receiver, batch, 4, MSG_DONTWAIT, NULL));
  pid_t child = IN_CHILD(sendmmsg(sender, batch, 2, 0); sleep_ms(5); sendmmsg(sender, batch + 2, 2, 0));
  SHOW(recvmmsg(receiver, batch, 3, 0, NULL));
  for (int index = 0; index < 3; index++) SHOW(batch[index].msg_len);
  SHOW(recvmmsg(receiver, batch, 4, MSG_WAITFORONE, NULL));
  show_end(child);
}

CASE(multicast_options_are_checked) {
  int fd = udp();
  struct ip_mreq request = {{inet_addr("239.1.2.3")}, {inet_addr("127.0.0.1")}};
  for (int round = 0; round < 2; round++) SHOW(setsockopt(fd, IPPROTO_IP, IP_ADD_MEMBERSHIP, &request, 8));
  for (int round = 0; round < 2; round++) SHOW(setsockopt(fd, IPPROTO_IP, IP_DROP_MEMBERSHIP, &request, 8));
  SHOW(setsockopt(fd, IPPROTO_IP, IP_MULTICAST_TTL, &(char){9}, 1));
  SHOW(get(fd, IPPROTO_IP, IP_MULTICAST_TTL));
  SHOW(set(fd, IPPROTO_IP, IP_MULTICAST_TTL, 256));
  SHOW(get(fd, IPPROTO_IP, IP_MULTICAST_LOOP));
}

CASE(the_loopback_interface_is_listed) {
  struct ifaddrs *list;
  MUST(getifaddrs(&list));
  for (struct ifaddrs *entry = list; entry; entry = entry->ifa_next) {
    if (!(entry->ifa_flags & IFF_LOOPBACK) || entry->ifa_addr->sa_family != AF_INET) continue;
    printf("%s %x\n", entry->ifa_name, entry->ifa_flags);
    SHOW_TEXT(inet_ntoa(((struct sockaddr_in *)entry->ifa_addr)->sin_addr));
    SHOW_TEXT(inet_ntoa(((struct sockaddr_in *)entry->ifa_netmask)->sin_addr));
  }
  SHOW(if_nametoindex("lo"));
  SHOW(if_nametoindex("absent"));
  SHOW_TEXT(if_indextoname(1, buffer));
  struct ifreq request = {.ifr_name = "lo"};
  SHOW(ioctl(udp(), SIOCGIFNETMASK, &request));
  SHOW_TEXT(inet_ntoa(((struct sockaddr_in *)&request.ifr_netmask)->sin_addr));
  struct ifconf configuration = {sizeof request, {.ifcu_req = &request}};
  SHOW(ioctl(udp(), SIOCGIFCONF, &configuration));
  SHOW(configuration.ifc_len);
  SHOW_TEXT(request.ifr_name);
}
