// Every option that Linux 6.1 answers an ordinary user with an integer, unless its value is the host's to choose.
#include "sockets.h"
#include <linux/netlink.h>
#include <linux/rtnetlink.h>

static void read_and_write_back(int domain, int type, int level, const char *numbers) {
  for (char *next; *numbers; numbers = next) {
    int number = strtol(numbers, &next, 10), fd = MUST(socket(domain, type, 0));
    int value = get(fd, level, number);
    printf("option %d is %d, ", number, value);
    show("and setting that", set(fd, level, number, value));
    close(fd);
  }
}

CASE(options_of_any_socket) {
  read_and_write_back(AF_INET, SOCK_STREAM, SOL_SOCKET,
                      "1 2 3 4 5 6 9 10 11 12 14 15 18 19 29 30 35 38 39 40 41 42 43 44 45 49 56 62 63 64 72 75");
}

CASE(options_of_ipv4) {
  const char *numbers = "1 3 6 7 8 11 12 13 15 18 20 21 22 23 24 26 50";
  read_and_write_back(AF_INET, SOCK_STREAM, IPPROTO_IP, numbers);
  read_and_write_back(AF_INET, SOCK_DGRAM, IPPROTO_IP, numbers);
}

CASE(options_of_ipv6) {
  read_and_write_back(AF_INET6, SOCK_DGRAM, IPPROTO_IPV6,
                      "2 3 4 5 8 11 25 29 30 31 33 49 51 53 56 58 60 62 66 67 72 73 74 76 77 78");
}

CASE(options_of_tcp_and_udp) {
  read_and_write_back(AF_INET, SOCK_STREAM, IPPROTO_TCP, "1 3 9 10 12 16 17 18 23 25 27 34 37");
  read_and_write_back(AF_INET, SOCK_DGRAM, IPPROTO_UDP, "1 101 102");
}

CASE(an_option_that_linux_lacks_is_refused) { SHOW(get(socket(AF_INET, SOCK_STREAM, 0), IPPROTO_TCP, 200)); }

CASE(routes_and_neighbours_can_be_listed) {
  for (const int *type = (int[]){RTM_GETROUTE, RTM_GETNEIGH, 0}; *type; type++) {
    int fd = MUST(socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE));
    struct {
      struct nlmsghdr header;
      struct rtmsg body;
    } request = {{sizeof request, *type, NLM_F_REQUEST | NLM_F_DUMP, 1, 0}, {.rtm_family = AF_INET}};
    MUST(send(fd, &request, sizeof request, 0));
    int last = 0;
    while (last != NLMSG_DONE && last != NLMSG_ERROR) {
      long length = MUST(recv(fd, buffer, sizeof buffer, 0));
      for (struct nlmsghdr *at = (void *)buffer; NLMSG_OK(at, length); at = NLMSG_NEXT(at, length))
        last = at->nlmsg_type;
    }
    SHOW(last);
  }
}
