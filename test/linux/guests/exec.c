#include "cases.h"
#include <spawn.h>

static void run_shell(const char *script) { MUST(execl("/bin/sh", "sh", "-c", script, NULL)); }

static void write_file(const char *path, const char *text, mode_t mode) {
  int fd = MUST(open(path, O_WRONLY | O_CREAT | O_TRUNC, mode));
  MUST(write(fd, text, strlen(text)));
  close(fd);
}

CASE(arguments_and_environment_arrive_byte_for_byte) {
  char *script = "printf '[%s]' \"$0\" \"$@\" \"$KEY\" | od -An -c";
  execve("/bin/sh", (char *[]){"sh", "-c", script, "zero", "", "a b", "\xff\n", NULL}, (char *[]){"KEY=\xfe=", NULL});
}

CASE(an_emptied_environment_stays_empty) { execve("/usr/bin/env", (char *[]){"env", NULL}, (char *[]){NULL}); }

CASE(a_failed_exec_says_why_and_returns) {
  char *arguments[] = {"program", NULL};
  write_file("plain", "text", 0644);
  write_file("garbage", "text", 0755);
  write_file("orphan", "#!/no/such/interpreter\n", 0755);
  SHOW(execv("missing", arguments));
  SHOW(execv("plain", arguments));
  SHOW(execv("plain/below", arguments));
  SHOW(execv(".", arguments));
  SHOW(execv("garbage", arguments));
  SHOW(execv("orphan", arguments));
}

CASE(a_script_runs_under_its_interpreter) {
  write_file("script", "#! /bin/echo one  argument \n", 0755);
  execl("./script", "ignored", "last", NULL);
}

CASE(a_program_that_the_guest_wrote_can_be_run) { run_shell("cp /bin/echo copy && ./copy copied"); }

CASE(a_descriptor_can_be_executed) {
  MUST(fexecve(open("/bin/echo", O_RDONLY), (char *[]){"echo", "by descriptor", NULL}, environ));
}

CASE(the_pid_survives_exec) {
  char script[64];
  sprintf(script, "test $$ = %d && echo same", getpid());
  run_shell(script);
}

CASE(only_marked_descriptors_close_at_exec) {
  MUST(dup3(1, 7, O_CLOEXEC));
  MUST(dup2(1, 8));
  run_shell("echo kept >&8; (echo lost >&7) 2>/dev/null || echo closed");
}

CASE(exec_resets_handlers_but_keeps_ignored_signals) {
  handle(SIGUSR1, note_signal, 0);
  signal(SIGUSR2, SIG_IGN);
  show_end(IN_CHILD(run_shell("kill -USR2 $$; echo ignored; kill -USR1 $$; echo survived")));
}

static void *exec_echo(void *unused) {
  run_shell("echo from a thread");
  return unused;
}

CASE(any_thread_can_exec) { join(start_thread(exec_echo, NULL)); }

CASE(a_vfork_child_shares_memory_and_holds_its_parent) {
  static volatile int value;
  pid_t child = vfork();
  if (child == 0) {
    value = 1;
    _exit(4);
  }
  SHOW(value);
  show_end(child);
}

CASE(posix_spawn_reports_a_missing_program) {
  pid_t child;
  SHOW(posix_spawn(&child, "/no/such/program", NULL, NULL, (char *[]){"program", NULL}, environ));
  SHOW(wait(NULL));
}

CASE(posix_spawn_applies_its_actions_to_the_child_only) {
  Pipe output = open_pipe(O_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.writer, 1);
  posix_spawn_file_actions_addchdir_np(&actions, "/usr");
  pid_t child, parent = getpid();
  SHOW(posix_spawnp(&child, "pwd", &actions, NULL, (char *[]){"pwd", NULL}, environ));
  char text[16] = "";
  SHOW(read(output.reader, text, sizeof text - 1));
  SHOW_TEXT(text);
  show_end(child);
  SHOW(getpid() == parent);
  SHOW(strcmp(getcwd(NULL, 0), "/usr") != 0);
}

CASE(a_pipeline_runs_through_the_shell) {
  show_status(system("seq 1 20000 | grep 7 | sort -r | head -n 2; echo $(echo nested) & wait; exit 3"));
}

CASE(the_running_program_is_what_proc_names) { run_shell("exec /usr/bin/readlink /proc/self/exe"); }
