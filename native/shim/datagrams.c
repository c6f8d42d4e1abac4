// Answers the plainest sendmsg and recvmsg calls on one IPv4 UDP socket from the broker's forecast.
#include "shim.h"
#include <sys/socket.h>

#define LARGEST_DATAGRAM_BYTES 65507

static const struct datagrams_command *forecast;
static const char *next_datagram, *end;

void set_forecast(const struct datagrams_command *command) {
  forecast = command;
  next_datagram = command ? command->bytes + command->destination_count * sizeof(long) : NULL;
  end = command ? command->bytes + command->length_bytes : NULL;
}

bool has_unread_datagrams(void) { return next_datagram < end; }

static bool send_behind(const struct call *call, const struct msghdr *message, struct iovec span, long *result) {
  long name[2];
  if (message->msg_namelen != sizeof name || guarded_copy(name, message->msg_name, sizeof name)) return false;
  if (span.iov_len > LARGEST_DATAGRAM_BYTES) return false;
  *result = span.iov_len;
  for (long i = 0; i < forecast->destination_count; i++)
    if (((const long *)forecast->bytes)[i] == name[0]) return post_unseen_for(forecast->unseen_for_ns, call, *result);
  return false;
}

static bool receive_ahead(const struct call *call, struct msghdr message, struct iovec span, long *result) {
  if (!has_unread_datagrams()) return post(call, *result = -EAGAIN);
  const struct datagram_frame *datagram = (const void *)next_datagram;
  long name[2] = {datagram->name, 0};
  *result = datagram->length_bytes;
  if (message.msg_namelen < sizeof name || span.iov_len < (unsigned long)*result ||
      guarded_copy(span.iov_base, datagram->bytes, *result) || guarded_copy(message.msg_name, name, sizeof name) ||
      !post(call, *result))
    return false;
  echo_read(span.iov_base, *result);
  message.msg_namelen = sizeof name;
  message.msg_flags = 0;
  guarded_copy((void *)call->args[1], &message, sizeof message);
  next_datagram = datagram->bytes + ROUND_UP(*result, 8);
  return true;
}

bool answer_from_forecast(const struct call *call, long *result) {
  struct msghdr message;
  struct iovec span;
  if (!forecast || (int)call->args[0] != forecast->fd || (int)call->args[2] != 0 ||
      guarded_copy(&message, (void *)call->args[1], sizeof message) || message.msg_iovlen != 1 ||
      message.msg_controllen || guarded_copy(&span, message.msg_iov, sizeof span) || (long)span.iov_len < 0)
    return false;
  return call->number == SYS_sendmsg ? send_behind(call, &message, span, result)
                                     : receive_ahead(call, message, span, result);
}
