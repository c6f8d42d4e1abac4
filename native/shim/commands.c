// Carries out the broker's replies.
#include "shim.h"

struct grant grant;
struct start_command program;

// A store or a mapping that fails belongs to the call that is completed next.
static long failure;

static void complete(const struct complete_command *command) {
  struct thread *thread = find_thread(command->tid);
  thread->result = failure ? failure : command->result;
  failure = 0;
  if (command->not_before_ns == 0) thread->wake_ns = 0;
  else wake_at(thread, command->not_before_ns);
}

static void signal_thread(const struct signal_command *command) {
  struct thread *thread = find_thread(command->tid);
  thread->signalled = true;
  thread->signal = (struct pending_signal){command->handler, command->flags, command->restorer, command->saved_mask,
                                           *(const siginfo_t *)command->bytes};
  if (thread->waiting == ON_FUTEX || thread->waiting == ASLEEP) wake_at(thread, 1);
}

static void run(const struct run_command *command) {
  if (failure && !current->tid) die("its program could not be mapped");
  failure = 0;
  now_ns = command->now_ns;
  grant = (struct grant){command->horizon_ns,   command->alone,        command->post_budget, command->clock_countdown,
                         command->call_cost_ns, command->echoes_reads, command->measures};
}

static void arm_stall(const struct stall_command *command) {
  struct thread *thread = find_thread(command->tid);
  thread->stall_at_calls = thread->calls + command->calls;
}

static void fetch(const struct fetch_command *command) {
  struct answer_frame *answer = (void *)(MAILBOX_ADDRESS + ANSWER_OFFSET);
  if ((unsigned long)command->size_bytes > AREA_BYTES - sizeof *answer) die("the broker asked for too much");
  long failed = guarded_copy(answer->bytes, (void *)command->address, command->size_bytes);
  send_answer(failed, failed ? 0 : command->size_bytes);
}

static void fork_guest(const struct fork_command *command) {
  // The child's mailbox replaces the one that holds the command.
  long tid = command->tid, child_pid = command->child_pid, child = fork_with_new_channel();
  if (child != 0) send_answer(child, 0);
  else if (tid) keep_only_current_thread(child_pid);
}

// Returns whether the guest may run.
static bool obey(const char *at, const char *end) {
  while (at < end) {
    const struct store_command *store = (const void *)at;
    const void *command = at;
    long frame_bytes;
#define OBEY(KIND, name, action)                                                                                       \
  case COMMAND_##KIND:                                                                                                 \
    frame_bytes = sizeof(struct name##_command);                                                                       \
    action;                                                                                                            \
    break
    switch (store->kind) {
      OBEY(STORE, store,
           if (guarded_copy((void *)store->address, store->bytes, store->length_bytes)) failure = -EFAULT);
      OBEY(COMPLETE, complete, complete(command));
      OBEY(SIGNAL, signal, signal_thread(command));
      OBEY(END_THREAD, end_thread, end_thread(find_thread(((const struct end_thread_command *)command)->tid)));
      OBEY(MAP, map, failure = map_for_broker(command) ?: failure);
      OBEY(UNMAP, unmap, unmap_for_broker(command));
      OBEY(START, start, program = *(const struct start_command *)command);
      OBEY(STALL, stall, arm_stall(command));
      OBEY(KEYS, keys, set_keys(command));
      OBEY(CLOCK, clock, set_clock(command));
      OBEY(HINT, hint, add_hint(command));
      OBEY(DATAGRAMS, datagrams, set_forecast(command));
      OBEY(QUIET, quiet, set_quiet(((const struct quiet_command *)command)->fd));
      OBEY(RUN, run, run(command); return true);
      OBEY(FETCH, fetch, fetch(command); return false);
      OBEY(FORK, fork, fork_guest(command); return false);
    default:
      die("the broker sent an unknown command");
    }
    at += frame_bytes + ROUND_UP(store->length_bytes, 8);
  }
  die("the broker's reply has no end");
}

void obey_until_run(void) {
  const char *reply = (const char *)(MAILBOX_ADDRESS + REPLY_OFFSET);
  while (!obey(reply, reply + receive_message())) continue;
}
