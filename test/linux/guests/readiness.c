#include "cases.h"
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>

static long watch(int epoll, int operation, int fd, uint32_t events) {
  return epoll_ctl(epoll, operation, fd, &(struct epoll_event){events, {.u64 = 0xfedcba9800000000 + fd}});
}

static int watching(int fd, uint32_t events) {
  int epoll = epoll_create1(0);
  MUST(watch(epoll, EPOLL_CTL_ADD, fd, events));
  return epoll;
}

static void show_ready(int epoll, int timeout_ms) {
  struct epoll_event events[8];
  int count = MUST(epoll_wait(epoll, events, 8, timeout_ms));
  printf("%d ready\n", count);
  for (int index = 0; index < count; index++) printf("  %lx %x\n", events[index].data.u64, events[index].events);
}

static int poll_bits(int fd) {
  struct pollfd entry = {fd, POLLIN | POLLOUT, 0};
  MUST(poll(&entry, 1, 0));
  return entry.revents;
}

CASE(a_level_is_reported_until_it_is_consumed) {
  Pipe channel = open_pipe(0);
  int epoll = watching(channel.reader, EPOLLIN);
  show_ready(epoll, 2);
  put_byte(channel.writer);
  show_ready(epoll, -1);
  show_ready(epoll, 0);
  get_byte(channel.reader);
  show_ready(epoll, 0);
  close(channel.writer);
  show_ready(epoll, 0);
}

CASE(an_edge_is_reported_once_for_each_write) {
  int counter = eventfd(0, 0), epoll = watching(counter, EPOLLIN | EPOLLET);
  for (int round = 0; round < 2; round++) {
    eventfd_write(counter, 1);
    show_ready(epoll, 0);
    show_ready(epoll, 0);
  }
}

CASE(a_one_shot_watch_sleeps_until_it_is_rearmed) {
  int counter = eventfd(1, 0), epoll = watching(counter, EPOLLIN | EPOLLONESHOT);
  show_ready(epoll, 0);
  eventfd_write(counter, 1);
  show_ready(epoll, 0);
  SHOW(watch(epoll, EPOLL_CTL_MOD, counter, EPOLLIN | EPOLLOUT));
  show_ready(epoll, 0);
}

CASE(epoll_refuses_what_it_cannot_watch) {
  int counter = eventfd(0, 0), epoll = watching(counter, EPOLLIN);
  SHOW(watch(epoll, EPOLL_CTL_ADD, counter, EPOLLIN));
  SHOW(watch(epoll, EPOLL_CTL_MOD, eventfd(0, 0), EPOLLIN));
  SHOW(watch(epoll, EPOLL_CTL_ADD, epoll, EPOLLIN));
  SHOW(watch(epoll, EPOLL_CTL_ADD, 99, EPOLLIN));
  SHOW(watch(counter, EPOLL_CTL_ADD, epoll, EPOLLIN));
  SHOW(watch(epoll, EPOLL_CTL_ADD, open("/dev/null", O_RDONLY), EPOLLIN));
  SHOW(watch(epoll, EPOLL_CTL_ADD, open("/bin/sh", O_RDONLY), EPOLLIN));
  SHOW(watch(epoll, EPOLL_CTL_ADD, watching(epoll, EPOLLIN), EPOLLIN));
  SHOW(syscall(SYS_epoll_wait, epoll, &(struct epoll_event){0}, 0, 0));
}

CASE(a_watch_lasts_as_long_as_any_duplicate) {
  int counter = eventfd(1, 0), duplicate = dup(counter), epoll = watching(counter, EPOLLIN);
  close(counter);
  show_ready(epoll, 0);
  close(duplicate);
  show_ready(epoll, 0);
}

CASE(a_small_buffer_takes_ready_descriptors_in_turn) {
  int epoll = epoll_create1(0);
  for (int index = 0; index < 3; index++) watch(epoll, EPOLL_CTL_ADD, eventfd(1, 0), EPOLLIN);
  struct epoll_event event;
  for (int round = 0; round < 4; round++) SHOW(epoll_wait(epoll, &event, 1, 0) * event.data.fd);
}

CASE(an_epoll_set_is_itself_pollable) {
  int counter = eventfd(0, 0), inner = watching(counter, EPOLLIN), outer = watching(inner, EPOLLIN);
  SHOW(poll_bits(inner));
  pid_t child = IN_CHILD(sleep_ms(2), eventfd_write(counter, 1));
  show_ready(outer, -1);
  SHOW(poll_bits(inner));
  show_end(child);
}

static void *wait_for_event(void *epoll) {
  show_ready((long)epoll, -1);
  return NULL;
}

CASE(a_watch_added_by_another_thread_ends_a_wait) {
  long epoll = epoll_create1(0);
  pthread_t thread = start_thread(wait_for_event, (void *)epoll);
  sleep_ms(2);
  watch(epoll, EPOLL_CTL_ADD, eventfd(1, 0), EPOLLIN);
  join(thread);
}

CASE(bytes_announced_to_one_process_can_be_read_by_another) {
  Pipe channel = open_pipe(O_NONBLOCK);
  int epoll = watching(channel.reader, EPOLLIN);
  put_byte(channel.writer);
  show_ready(epoll, -1);
  show_end(IN_CHILD(SHOW(get_byte(channel.reader))));
  SHOW(get_byte(channel.reader));
}

CASE(bytes_are_read_once_through_any_duplicate) {
  Pipe channel = open_pipe(O_NONBLOCK);
  int epoll = watching(channel.reader, EPOLLIN), duplicate = dup(channel.reader);
  put_byte(channel.writer);
  show_ready(epoll, -1);
  SHOW(get_byte(duplicate));
  SHOW(get_byte(channel.reader));
}

CASE(poll_reports_hangups_errors_and_bad_descriptors) {
  Pipe first = open_pipe(0), second = open_pipe(0);
  SHOW(poll_bits(first.reader));
  SHOW(poll_bits(first.writer));
  put_byte(first.writer);
  close(first.writer);
  close(second.reader);
  SHOW(poll_bits(first.reader));
  SHOW(poll_bits(second.writer));
  SHOW(poll_bits(99));
  SHOW(poll_bits(-1));
  SHOW(poll_bits(open("/dev/null", O_RDWR)));
}

CASE(select_keeps_the_ready_bits_and_the_time_left) {
  Pipe channel = open_pipe(0);
  fd_set readers, writers;
  FD_ZERO(&readers);
  FD_SET(channel.reader, &readers);
  writers = readers;
  FD_SET(channel.writer, &writers);
  SHOW(select(10, &readers, &writers, NULL, NULL));
  SHOW(FD_ISSET(channel.reader, &readers));
  SHOW(FD_ISSET(channel.writer, &writers));
  FD_SET(channel.reader, &readers);
  struct timeval left = {0, 2000};
  SHOW(select(10, &readers, NULL, NULL, &left));
  SHOW(left.tv_usec);
  FD_SET(9, &readers);
  SHOW(select(10, &readers, NULL, NULL, NULL));
}

CASE(an_eventfd_counts_or_acts_as_a_semaphore) {
  int counter = eventfd(2, EFD_NONBLOCK), semaphore = eventfd(2, EFD_NONBLOCK | EFD_SEMAPHORE);
  eventfd_t value;
  eventfd_write(counter, 3);
  SHOW(read(counter, &value, 4));
  SHOW(eventfd_read(counter, &value) + value);
  SHOW(eventfd_read(counter, &value));
  SHOW(eventfd_write(counter, UINT64_MAX));
  SHOW(eventfd_write(counter, UINT64_MAX - 1));
  SHOW(eventfd_write(counter, 1));
  SHOW(poll_bits(counter));
  for (int round = 0; round < 3; round++) SHOW(eventfd_read(semaphore, &value) ?: (long)value);
}
