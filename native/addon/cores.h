// Which cores the broker and its guests run on, and how the broker hands over and waits on each arrangement.
#pragma once
#include <cerrno>
#include <cstdio>
#include <sched.h>
#include <sys/un.h>
#include <unistd.h>

static long host_syscall(long number, long a, long b, long c, long d, long e, long f) {
  long result = syscall(number, a, b, c, d, e, f);
  return result < 0 ? -errno : result;
}
#include "mailbox.h"

constexpr long SPIN_NS = 2000000, PROMPT_NS = 100000;

static switchboard *board;
static cpu_set_t allowedCores;
static int guestCore = -1, guestClaim = -1, spareCore, spareClaim = -1;
static long sleptNs, guestsLateNs;

static long readClock(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void pin(pid_t pid, int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(pid, sizeof cores, &cores);
}

// Brokers spread out by claiming abstract socket names, which end with their owner and accept no connection.
static int claim(int core, int rank) {
  if (!CPU_ISSET(core, &allowedCores)) return -1;
  sockaddr_un name{AF_UNIX, ""};
  snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "weft-core-%d-%d", core, rank);
  int claimed = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (bind(claimed, (sockaddr *)&name, sizeof name) == 0) return claimed;
  close(claimed);
  return -1;
}

// Keeps this thread, and the guests that it starts, on one core: a wake-up across cores costs several times more.
static void claimGuestCore() {
  int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof allowedCores, &allowedCores)) return;
  for (int attempt = 0; attempt < 64 * CPU_SETSIZE; attempt++) {
    spareCore = (here + attempt) % CPU_SETSIZE;
    if ((guestClaim = claim(spareCore, attempt / CPU_SETSIZE)) >= 0) return pin(0, guestCore = spareCore);
  }
}

static void releaseGuestCore() {
  if (guestCore < 0) return;
  close(guestClaim);
  guestCore = -1;
  sched_setaffinity(0, sizeof allowedCores, &allowedCores);
}

// Each attempt tries another core first, since the last one may be busy with something else.
static bool takeSpareCore() {
  for (int step = 0; guestCore >= 0 && spareClaim < 0 && step < CPU_SETSIZE; step++) {
    spareCore = (spareCore + 1) % CPU_SETSIZE;
    if (spareCore != guestCore) spareClaim = claim(spareCore, 0);
  }
  if (spareClaim >= 0) pin(0, spareCore);
  STORE(board->spinning, spareClaim >= 0);
  return spareClaim >= 0;
}

static bool leaveSpareCore() {
  STORE(board->spinning, 0);
  STORE(board->relay, NO_RELAY);
  close(spareClaim);
  spareClaim = -1;
  pin(0, guestCore);
  return false;
}

// Grows while the broker or a guest wants to run and something else has its core.
static long lostNs() {
  return readClock(CLOCK_MONOTONIC) - readClock(CLOCK_THREAD_CPUTIME_ID) - sleptNs + guestsLateNs;
}

static void handToGuest(mailbox *box) {
  box->taken = 0;
  STORE(box->turn, GUEST);
  int offered = RELAY_OFFERED;
  if (!LOAD(box->asleep[GUEST])) return;
  if (!__atomic_compare_exchange_n(&board->relay, &offered, box->bell, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
    ring(board, box->bell);
}

static bool spinForGuest(mailbox *box) {
  long startNs = readClock(CLOCK_MONOTONIC), lastNs = startNs;
  for (; lastNs - startNs < SPIN_NS;) {
    for (int i = 0; i < 64; i++) {
      if (LOAD(box->turn) == BROKER) return true;
      __builtin_ia32_pause();
    }
    long nowNs = readClock(CLOCK_MONOTONIC);
    if (nowNs - startNs > PROMPT_NS && !LOAD(box->taken)) guestsLateNs += nowNs - lastNs;
    lastNs = nowNs;
  }
  // The guest that was to pass the turn on may have died.
  if (!LOAD(box->taken)) ring(board, box->bell);
  return false;
}

// May return early. Says whether the turn has come.
static bool awaitGuest(mailbox *box, const timespec *timeout) {
  bool spinning = spareClaim >= 0;
  if (LOAD(box->turn) == BROKER || (spinning && spinForGuest(box))) return true;
  long startNs = spinning && LOAD(box->taken) ? readClock(CLOCK_MONOTONIC) : 0;
  STORE(box->asleep[BROKER], 1);
  if (LOAD(box->turn) != BROKER) host_syscall(SYS_futex, (long)&box->turn, FUTEX_WAIT, GUEST, (long)timeout, 0, 0);
  box->asleep[BROKER] = 0;
  if (startNs) sleptNs += readClock(CLOCK_MONOTONIC) - startNs;
  return LOAD(box->turn) == BROKER;
}
