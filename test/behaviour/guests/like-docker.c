// Runs a command under a seccomp filter that denies what a default Docker container denies.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DENY(name, error)                                                                                              \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error)

int main(int argc, char **argv) {
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      DENY(personality, EPERM),
      DENY(unshare, EPERM),
      DENY(mount, EPERM),
      DENY(setns, EPERM),
      DENY(ptrace, EPERM),
      DENY(process_vm_readv, EPERM),
      DENY(process_vm_writev, EPERM),
      DENY(userfaultfd, EPERM),
      DENY(perf_event_open, EPERM),
      DENY(io_uring_setup, EPERM),
      DENY(clone3, ENOSYS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  if (argc > 1 && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) {
    execvp(argv[1], argv + 1);
  }
  perror("like-docker");
  return 1;
}
