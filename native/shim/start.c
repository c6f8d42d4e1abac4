#include "shim.h"
#include <sys/mman.h>
#include <sys/prctl.h>

void die(const char *why) {
  static const char prefix[] = "weft: the shim stopped a guest: ";
  HOST(write, 2, prefix, sizeof prefix - 1);
  HOST(write, 2, why, guarded_string_length(why, PAGE_BYTES));
  HOST(write, 2, "\n", 1);
  for (;;) HOST(exit_group, 125);
}

// Neither setting survives a fork.
void follow_broker(long broker_pid) {
  HOST(prctl, PR_SET_PDEATHSIG, SIGKILL);
  if (HOST(getppid) != broker_pid) HOST(exit_group, 125);
  arm_traps();
}

__attribute__((used)) _Noreturn void start(void) {
  open_channel();
  trap_vsyscalls();
  void (**door)(void) = (void *)HOST(mmap, DOOR_POINTER_ADDRESS, PAGE_BYTES, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (FAILED(door)) die("its addresses are taken");
  *door = fast_door;
  current = create_thread(0, 0);
  obey_until_run();
  current->tid = current->pid = program.pid;
  ask_broker(&(struct call){SHIM_CALL_START, {0}});
  enter_program(program.entry, program.stack);
}
