// The guest's end of its channel to the broker. The socket is the only real descriptor besides stderr.
#include "shim.h"

#include "mailbox.h"
#include <sys/mman.h>

// Some hundreds of microseconds, which covers all but the broker's longest calls.
#define SPIN_LIMIT 20000

static struct mailbox *const mailbox = (void *)MAILBOX_ADDRESS;
static struct switchboard *const switchboard = (void *)SWITCHBOARD_ADDRESS;
static bool shared, offered_relay;

// The broker asks for the plain socket by passing memory of no size.
static void adopt(long socket, long memory) {
  shared = HOST(lseek, memory, 0, 2) == MAILBOX_BYTES;
  long flags = MAP_FIXED | (shared ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS);
  if (FAILED(HOST(mmap, mailbox, MAILBOX_BYTES, PROT_READ | PROT_WRITE, flags, memory, 0))) die("no mailbox");
  HOST(close, memory);
  if (socket != SHIM_SOCKET) {
    HOST(dup2, socket, SHIM_SOCKET);
    HOST(close, socket);
  }
  struct ucred broker;
  socklen_t size = sizeof broker;
  if (HOST(getsockopt, SHIM_SOCKET, SOL_SOCKET, SO_PEERCRED, &broker, &size)) die("only the broker may start it");
  follow_broker(broker.pid);
}

void open_channel(void) {
  HOST(mmap, switchboard, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_SHARED, SHIM_SWITCHBOARD, 0);
  HOST(close_range, SHIM_MEMORY + 1, ~0U, 0);
  HOST(close, 0);
  HOST(close, 1);
  adopt(SHIM_SOCKET, SHIM_MEMORY);
}

static void hand_to_broker(void) {
  if ((offered_relay = LOAD(switchboard->spinning))) STORE(switchboard->relay, RELAY_OFFERED);
  STORE(mailbox->turn, BROKER);
  if (LOAD(mailbox->asleep[BROKER])) HOST(futex, &mailbox->turn, FUTEX_WAKE, 1);
}

// Returns the bell to ring, if the broker has named one.
static int spin(void) {
  offered_relay = false;
  for (int i = 0; i < SPIN_LIMIT && LOAD(mailbox->turn) != GUEST && LOAD(switchboard->relay) == RELAY_OFFERED; i++)
    __builtin_ia32_pause();
  return __atomic_exchange_n(&switchboard->relay, NO_RELAY, __ATOMIC_SEQ_CST);
}

static void await_turn(void) {
  int relayed = offered_relay ? spin() : NO_RELAY, *bell = &switchboard->bells[(unsigned)mailbox->bell % BELL_COUNT];
  // The guest that is rung may take the core at once, so this one must already count as asleep.
  STORE(mailbox->asleep[GUEST], 1);
  if (relayed >= 0) ring(switchboard, relayed);
  for (int rings; rings = LOAD(*bell), LOAD(mailbox->turn) != GUEST;) HOST(futex, bell, FUTEX_WAIT, rings);
  mailbox->asleep[GUEST] = 0;
  mailbox->taken = 1;
}

void send_message(long offset, long length_bytes) {
  mailbox->envelope = (struct envelope){offset, length_bytes};
  if (shared) hand_to_broker();
  else if (!socket_move_message(SYS_sendto, SHIM_SOCKET, mailbox)) HOST(exit_group, 125);
}

long receive_message(void) {
  if (shared) await_turn();
  else if (!socket_move_message(SYS_recvfrom, SHIM_SOCKET, mailbox)) HOST(exit_group, 125);
  if (mailbox->envelope.length_bytes > AREA_BYTES) die("the mailbox is corrupt");
  return mailbox->envelope.length_bytes;
}

void send_answer(long value, long length_bytes) {
  struct answer_frame *answer = (void *)(MAILBOX_ADDRESS + ANSWER_OFFSET);
  answer->value = value;
  send_message(ANSWER_OFFSET, sizeof *answer + length_bytes);
}

// The child is the broker's own, so that it dies with the broker and with nothing else.
long fork_with_new_channel(void) {
  struct passed_channel passed = {0};
  int *fds = prepare_passed_channel(&passed);
  long received;
  do received = HOST(recvmsg, SHIM_SOCKET, &passed.message, 0);
  while (received == -EINTR);
  if (received != 1) die("no channel came for a forked child");
  long child = HOST(clone, /* CLONE_PARENT */ 0x8000 | SIGCHLD);
  if (child == 0) adopt(fds[0], fds[1]);
  else HOST(close, fds[0]), HOST(close, fds[1]);
  return child;
}
