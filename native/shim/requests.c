// Writes calls into the request area, with the memory that the broker is known to need.
#include "shim.h"
#include <sys/socket.h>

#define PATH_LIMIT_BYTES 4096
#define VECTOR_LIMIT 1024
// Posting stops here, so that the call that does cross has room for its own memory.
#define POST_LIMIT_BYTES (AREA_BYTES / 4)

enum shape {
  INPUT_NONE,
  INPUT_STRING,
  INPUT_BUFFER,
  INPUT_FIXED,
  INPUT_VECTOR,
  INPUT_VECTOR_DATA,
  INPUT_MESSAGE,
  INPUT_MESSAGE_DATA,
};

static const struct syscall {
  unsigned char refusal;
  struct input {
    unsigned char shape, pointer_arg, size;
  } inputs[2];
} syscalls[512] = {SYSCALL_ROWS};

static struct request_frame *const request = (void *)(MAILBOX_ADDRESS + REQUEST_OFFSET);
static struct call_frame *last_frame;
static long used_bytes, call_count;

static const struct syscall *row_of(long number) {
  static const struct syscall unknown;
  return (unsigned long)number < sizeof syscalls / sizeof *syscalls ? &syscalls[number] : &unknown;
}

int refusal_of(long number) { return row_of(number)->refusal; }

static bool complete;

// Memory that is too large or unreadable is left out. The broker asks for it if it wants it.
static const void *add_region(struct call_frame *frame, const void *address, unsigned long length_bytes) {
  struct region_frame *region = (void *)(request->bytes + used_bytes);
  long room_bytes = AREA_BYTES - PAGE_BYTES - used_bytes;
  if (length_bytes == 0) return NULL;
  if (!address || room_bytes < 0 || length_bytes > (unsigned long)room_bytes ||
      guarded_copy(region->bytes, address, length_bytes)) {
    complete = false;
    return NULL;
  }
  region->address = (long)address;
  region->length_bytes = length_bytes;
  used_bytes += sizeof *region + ROUND_UP(length_bytes, 8);
  frame->region_count++;
  return region->bytes;
}

static void add_vector(struct call_frame *frame, const void *address, unsigned long count, bool with_data) {
  const struct iovec *spans = count > VECTOR_LIMIT ? NULL : add_region(frame, address, count * sizeof *spans);
  for (unsigned long i = 0; spans && with_data && i < count; i++)
    add_region(frame, spans[i].iov_base, spans[i].iov_len);
}

static void add_input(struct call_frame *frame, const struct call *call, struct input input) {
  const void *pointer = (void *)call->args[input.pointer_arg];
  if (!pointer) return;
  if (input.shape == INPUT_STRING) {
    add_region(frame, pointer, guarded_string_length(pointer, PATH_LIMIT_BYTES) + 1);
  } else if (input.shape == INPUT_BUFFER || input.shape == INPUT_FIXED) {
    add_region(frame, pointer, input.shape == INPUT_FIXED ? input.size : call->args[input.size]);
  } else if (input.shape == INPUT_VECTOR || input.shape == INPUT_VECTOR_DATA) {
    add_vector(frame, pointer, (unsigned)call->args[input.size], input.shape == INPUT_VECTOR_DATA);
  } else {
    const struct msghdr *message = add_region(frame, pointer, sizeof *message);
    if (!message) return;
    add_vector(frame, message->msg_iov, message->msg_iovlen, input.shape == INPUT_MESSAGE_DATA);
    if (input.shape == INPUT_MESSAGE) return;
    add_region(frame, message->msg_name, message->msg_namelen);
    add_region(frame, message->msg_control, message->msg_controllen);
  }
}

static void add_call(const struct call *call, long assumed) {
  struct call_frame *frame = last_frame = (void *)(request->bytes + used_bytes);
  const long *args = call->args;
  *frame = (struct call_frame){current->tid, call->number, now_ns,  assumed, 0,      args[0],
                               args[1],      args[2],      args[3], args[4], args[5]};
  used_bytes += sizeof *frame;
  call_count++;
  const struct input *inputs = row_of(call->number)->inputs;
  for (int i = 0; i < 2 && inputs[i].shape; i++) add_input(frame, call, inputs[i]);
}

void cross(long reason) {
  long idle_until_ns = reason == REASON_IDLE ? current->wake_ns : NEVER;
  long others_ns = others_idle_until_ns();
  *request = (struct request_frame){reason, now_ns, cpu_ns, MIN(idle_until_ns, others_ns), clock_ticks, call_count};
  send_message(REQUEST_OFFSET, sizeof *request + used_bytes);
  used_bytes = call_count = clock_ticks = 0;
  forget_hints();
  obey_until_run();
}

long ask_broker(const struct call *call) {
  struct thread *self = current;
  add_call(call, 0);
  self->waiting = ON_BROKER;
  self->wake_ns = NEVER;
  cross(REASON_CALL);
  if (self->wake_ns != 0) run_next_thread();
  self->waiting = NOT_WAITING;
  return self->result;
}

// The broker runs a posted call at the next crossing, when the guest's memory will have changed, so all must fit.
bool post(const struct call *call, long assumed) {
  long used_before = used_bytes;
  if (grant.post_budget == 0 || used_bytes > POST_LIMIT_BYTES) return false;
  complete = true;
  add_call(call, assumed);
  if (complete) grant.post_budget--;
  else used_bytes = used_before, call_count--;
  return complete;
}

void echo_read(const void *address, long length_bytes) {
  if (grant.echoes_reads) add_region(last_frame, address, length_bytes);
}
