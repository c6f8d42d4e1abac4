#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void) {
  if (syscall(999) == -1) puts(strerrorname_np(errno));
}
