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
  // Which of the switchboard's bells wakes this guest.
  int bell;
  // Whether the guest has seen that it has the turn. The broker learns from it how busy the guests' core is.
  int taken;
};

enum { BELL_COUNT = 1000, NO_RELAY = -1, RELAY_OFFERED = -2 };

// While the broker has a core of its own, it and the last guest to run spin instead of sleeping. That guest also wakes
// the next one, since a wake-up from another core costs several times more.
struct switchboard {
  int spinning;
  // A bell that the spinning guest is to ring, or one of the two values above.
  int relay;
  int bells[BELL_COUNT];
};

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)

static inline void ring(struct switchboard *switchboard, unsigned bell) {
  int *word = &switchboard->bells[bell % BELL_COUNT];
  __atomic_add_fetch(word, 1, __ATOMIC_SEQ_CST);
  host_syscall(SYS_futex, (long)word, FUTEX_WAKE, BELL_COUNT, 0, 0, 0);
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

// The descriptors that a shim starts with. A forked one receives the first two.
enum { SHIM_SOCKET = 3, SHIM_MEMORY = 4, SHIM_SWITCHBOARD = 5 };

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
