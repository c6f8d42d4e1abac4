// One message at a time between a shim and the broker, by shared memory or by the socket.
// The includer defines host_syscall, which returns a negated errno on failure.
#pragma once
#include "wire.h"
#include <errno.h>
#include <linux/futex.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>

enum side { GUEST, BROKER };

struct envelope {
  unsigned offset, length_bytes;
};

struct mailbox {
  struct envelope envelope;
  int turn;
  int asleep[2];
};

static inline void mailbox_hand_to(struct mailbox *mailbox, enum side side) {
  __atomic_store_n(&mailbox->turn, side, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&mailbox->asleep[side], __ATOMIC_SEQ_CST))
    host_syscall(SYS_futex, (long)&mailbox->turn, FUTEX_WAKE, 1, 0, 0, 0);
}

static inline bool mailbox_is_with(struct mailbox *mailbox, enum side side) {
  return __atomic_load_n(&mailbox->turn, __ATOMIC_SEQ_CST) == (int)side;
}

// May return early. Says whether the turn has come.
static inline bool mailbox_await(struct mailbox *mailbox, enum side side, const struct timespec *timeout) {
  __atomic_store_n(&mailbox->asleep[side], 1, __ATOMIC_SEQ_CST);
  if (!mailbox_is_with(mailbox, side))
    host_syscall(SYS_futex, (long)&mailbox->turn, FUTEX_WAIT, !side, (long)timeout, 0, 0);
  __atomic_store_n(&mailbox->asleep[side], 0, __ATOMIC_RELAXED);
  return mailbox_is_with(mailbox, side);
}

static inline bool socket_move(long number, int socket, void *bytes, long length_bytes) {
  for (long done = 0; done < length_bytes;) {
    long moved = host_syscall(number, socket, (long)bytes + done, length_bytes - done, MSG_NOSIGNAL, 0, 0);
    if (moved > 0) done += moved;
    else if (moved != -EINTR) return false;
  }
  return true;
}

// Copies the message that the envelope names to the same place in the other side's private mailbox.
static inline bool socket_move_message(long number, int socket, struct mailbox *mailbox) {
  struct envelope *envelope = &mailbox->envelope;
  return socket_move(number, socket, envelope, sizeof *envelope) && envelope->offset <= ANSWER_OFFSET &&
         envelope->length_bytes <= AREA_BYTES &&
         socket_move(number, socket, (char *)mailbox + envelope->offset, envelope->length_bytes);
}

// The descriptors that a shim starts with, and that a forked one receives.
enum { SHIM_SOCKET = 3, SHIM_MEMORY = 4 };

struct passed_channel {
  char byte;
  struct iovec vector;
  struct msghdr message;
  char control[CMSG_SPACE(2 * sizeof(int))] __attribute__((aligned(8)));
};

static inline int *prepare_passed_channel(struct passed_channel *passed) {
  passed->vector.iov_base = &passed->byte;
  passed->vector.iov_len = 1;
  passed->message.msg_iov = &passed->vector;
  passed->message.msg_iovlen = 1;
  passed->message.msg_control = passed->control;
  passed->message.msg_controllen = sizeof passed->control;
  struct cmsghdr *header = (struct cmsghdr *)passed->control;
  header->cmsg_len = CMSG_LEN(2 * sizeof(int));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  return (int *)CMSG_DATA(header);
}
