// Answers calls whose result the broker has already given away. The broker still runs each one, at the next crossing,
// and checks that it agrees.
#include "shim.h"
#include <sys/socket.h>
#include <sys/uio.h>

static struct hint {
  long fd, credit_bytes, unseen_for_ns, readable_bytes;
  const char *readable;
  bool is_idle;
} hints[HINT_LIMIT];
static int hint_count;
static long quiet_fd = -1, unread_bytes;

void forget_hints(void) {
  hint_count = unread_bytes = 0;
  quiet_fd = -1;
  set_forecast(NULL);
}

void add_hint(const struct hint_command *hint) {
  if (hint_count == HINT_LIMIT) die("the broker sent too many hints");
  hints[hint_count++] =
      (struct hint){hint->fd, hint->credit_bytes, hint->unseen_for_ns, hint->length_bytes, hint->bytes, hint->is_idle};
  unread_bytes += hint->length_bytes;
}

void set_quiet(long fd) { quiet_fd = fd; }

static struct hint *hint_for(int fd) {
  for (int i = 0; i < hint_count; i++)
    if (hints[i].fd == fd) return &hints[i];
  return NULL;
}

// What a posted call sets off is not on the timeline yet, so the horizon must not pass the earliest it could be.
bool post_unseen_for(long unseen_for_ns, const struct call *call, long result) {
  if (!post(call, result)) return false;
  if (unseen_for_ns < grant.horizon_ns - now_ns) grant.horizon_ns = now_ns + unseen_for_ns;
  return true;
}

static long read_ahead(struct hint *hint, const struct call *call) {
  long count = MIN(call->args[2], hint->readable_bytes);
  if (count <= 0 || guarded_copy((void *)call->args[1], hint->readable, count) ||
      !post_unseen_for(hint->unseen_for_ns, call, count))
    return 0;
  echo_read((void *)call->args[1], count);
  hint->readable += count;
  hint->readable_bytes -= count;
  unread_bytes -= count;
  return count;
}

static long write_behind(struct hint *hint, const struct call *call) {
  long count = call->args[2];
  if (call->number == SYS_writev) {
    struct iovec spans[64];
    if ((unsigned long)count > 64 || guarded_copy(spans, (void *)call->args[1], count * sizeof *spans)) return 0;
    count = 0;
    for (long i = 0; i < call->args[2]; i++) count += MIN(spans[i].iov_len, AREA_BYTES);
  }
  if (count <= 0 || !call->args[1] || count > hint->credit_bytes || !post_unseen_for(hint->unseen_for_ns, call, count))
    return 0;
  hint->credit_bytes -= count;
  return count;
}

// How an HTTP agent checks a kept connection before it uses it again.
static long peek_at_idle(struct hint *hint, const struct call *call) {
  bool is_plain = call->args[2] == 1 && (int)call->args[3] == (MSG_PEEK | MSG_DONTWAIT) && !call->args[4];
  return hint->is_idle && !hint->readable_bytes && is_plain && post(call, -EAGAIN) ? -EAGAIN : 0;
}

static bool wait_on_quiet_epoll(const struct call *call) {
  int timeout_ms = call->args[3];
  bool masks_signals = call->number == SYS_epoll_pwait && call->args[4];
  if (quiet_fd < 0 || (int)call->args[0] != quiet_fd || unread_bytes || has_unread_datagrams() ||
      (int)call->args[2] <= 0 || masks_signals)
    return false;
  if (timeout_ms <= 0) return timeout_ms == 0;
  long deadline_ns = from_now(timeout_ms * 1000000L);
  if (!grant.alone || deadline_ns >= grant.horizon_ns || others_idle_until_ns() <= deadline_ns) return false;
  now_ns = deadline_ns;
  run_next_thread();
  return true;
}

bool answer_from_hints(const struct call *call, long *result) {
  *result = 0;
  // A vfork child has descriptors of its own.
  if (current->pid != threads[0]->pid) return false;
  if (call->number == SYS_epoll_wait || call->number == SYS_epoll_pwait) return wait_on_quiet_epoll(call);
  if (call->number == SYS_sendmsg || call->number == SYS_recvmsg) return answer_from_forecast(call, result);
  struct hint *hint = hint_for(call->args[0]);
  if (!hint) return false;
  if (call->number == SYS_recvfrom) *result = peek_at_idle(hint, call);
  else *result = call->number == SYS_read ? read_ahead(hint, call) : write_behind(hint, call);
  return *result != 0;
}
