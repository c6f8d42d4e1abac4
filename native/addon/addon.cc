// What Node cannot do for the broker: the blocking exchange, shared memory, descriptor passing and spawning.
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <napi.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#include "cores.h"

using Napi::CallbackInfo;

static long check(const CallbackInfo &info, long result, const char *what) {
  if (result == -1) throw Napi::Error::New(info.Env(), std::string(what) + ": " + strerror(errno));
  return result;
}

static int integer(const CallbackInfo &info, int index) { return info[index].As<Napi::Number>().Int32Value(); }

static int switchboardFd = -1;
static unsigned nextBell;

static void openSwitchboard(const CallbackInfo &info) {
  // Its wrapper would need glibc 2.27.
  switchboardFd = check(info, syscall(SYS_memfd_create, "weft-switchboard", MFD_CLOEXEC), "memfd_create");
  check(info, ftruncate(switchboardFd, PAGE_BYTES), "ftruncate");
  void *page = mmap(nullptr, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, switchboardFd, 0);
  board = (switchboard *)check(info, (long)page, "mmap");
  board->relay = NO_RELAY;
}

class Channel : public Napi::ObjectWrap<Channel> {
  bool shared;
  int socket = -1;
  // The guest's end, until a guest has it.
  int guestFds[2] = {-1, -1};
  mailbox *box = nullptr;

  void closeGuestFds() {
    for (int &fd : guestFds) ::close(std::exchange(fd, -1));
  }

public:
  explicit Channel(const CallbackInfo &info) : ObjectWrap(info), shared(info[0].ToBoolean()) {
    if (!board) openSwitchboard(info);
    if (guestCore < 0) claimGuestCore();
    int pair[2];
    check(info, socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair), "socketpair");
    socket = pair[0];
    guestFds[0] = pair[1];
    guestFds[1] = check(info, syscall(SYS_memfd_create, "weft-mailbox", MFD_CLOEXEC), "memfd_create");
    if (shared) check(info, ftruncate(guestFds[1], MAILBOX_BYTES), "ftruncate");
    int flags = shared ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
    box = (mailbox *)check(info, (long)mmap(nullptr, MAILBOX_BYTES, PROT_READ | PROT_WRITE, flags, guestFds[1], 0),
                           "mmap");
    box->turn = BROKER;
    box->bell = nextBell++ % BELL_COUNT;
    info.This().As<Napi::Object>().Set("memory", Napi::ArrayBuffer::New(info.Env(), box, MAILBOX_BYTES));
  }

  // The guest gets a process group of its own, so that the terminal's signals reach only the broker.
  Napi::Value spawn(const CallbackInfo &info) {
    std::string path = info[0].As<Napi::String>();
    char *argv[] = {path.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, guestFds[0], SHIM_SOCKET);
    posix_spawn_file_actions_adddup2(&actions, guestFds[1], SHIM_MEMORY);
    posix_spawn_file_actions_adddup2(&actions, switchboardFd, SHIM_SWITCHBOARD);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t pid;
    errno = posix_spawn(&pid, argv[0], &actions, &attributes, argv, argv + 1);
    posix_spawn_file_actions_destroy(&actions);
    check(info, errno ? -1 : 0, argv[0]);
    if (board->spinning) pin(pid, guestCore);
    closeGuestFds();
    return Napi::Number::New(info.Env(), pid);
  }

  // Gives this channel's guest the guest's end of another, for the child that it is about to fork.
  void pass(const CallbackInfo &info) {
    Channel *child = Unwrap(info[0].As<Napi::Object>());
    passed_channel passed{};
    memcpy(prepare_passed_channel(&passed), child->guestFds, sizeof guestFds);
    check(info, sendmsg(socket, &passed.message, MSG_NOSIGNAL), "sendmsg");
    child->closeGuestFds();
  }

  void send(const CallbackInfo &info) {
    box->envelope = {REPLY_OFFSET, (unsigned)integer(info, 0)};
    if (shared) handToGuest(box);
    else socket_move_message(SYS_sendto, socket, box);
  }

  // Says whether a message came within the given milliseconds.
  Napi::Value receive(const CallbackInfo &info) {
    int timeoutMs = integer(info, 0);
    timespec timeout{timeoutMs / 1000, timeoutMs % 1000 * 1000000L};
    pollfd readable{socket, POLLIN, 0};
    bool received = shared ? awaitGuest(box, &timeout)
                           : poll(&readable, 1, timeoutMs) == 1 && socket_move_message(SYS_recvfrom, socket, box);
    return Napi::Boolean::New(info.Env(), received);
  }

  void close(const CallbackInfo &info) {
    if (!box) return;
    info.This().As<Napi::Object>().Get("memory").As<Napi::ArrayBuffer>().Detach();
    munmap(std::exchange(box, nullptr), MAILBOX_BYTES);
    ::close(socket);
    closeGuestFds();
  }
};

// The wait status of a child that has ended, or -1.
static Napi::Value reap(const CallbackInfo &info) {
  int status = 0, result;
  do result = waitpid(integer(info, 0), &status, info[1].ToBoolean() ? 0 : WNOHANG);
  while (result < 0 && errno == EINTR);
  return Napi::Number::New(info.Env(), result == 0 ? -1 : status);
}

static Napi::Value useSpareCore(const CallbackInfo &info) {
  return Napi::Boolean::New(info.Env(), info[0].ToBoolean() ? takeSpareCore() : leaveSpareCore());
}

static void releaseCore(const CallbackInfo &) { releaseGuestCore(); }

static Napi::Value lostMs(const CallbackInfo &info) { return Napi::Number::New(info.Env(), lostNs() / 1e6); }

// The spinning guest is about to be killed, or may be.
static void withdrawRelay(const CallbackInfo &) {
  int relayed = __atomic_exchange_n(&board->relay, NO_RELAY, __ATOMIC_SEQ_CST);
  if (relayed >= 0) ring(board, relayed);
}

static Napi::Value copyExtents(const CallbackInfo &info) {
  int from = integer(info, 0), to = integer(info, 1);
  for (off_t at = 0; (at = lseek(from, at, SEEK_DATA)) >= 0;) {
    off_t end = lseek(from, at, SEEK_HOLE);
    if (lseek(to, at, SEEK_SET) < 0 || sendfile(to, from, &at, end - at) < 0) break;
  }
  return Napi::Number::New(info.Env(), errno == ENXIO ? 0 : errno);
}

static Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  exports["Channel"] = Channel::DefineClass(env, "Channel",
                                            {
                                                Channel::InstanceMethod<&Channel::spawn>("spawn"),
                                                Channel::InstanceMethod<&Channel::pass>("pass"),
                                                Channel::InstanceMethod<&Channel::send>("send"),
                                                Channel::InstanceMethod<&Channel::receive>("receive"),
                                                Channel::InstanceMethod<&Channel::close>("close"),
                                            });
  exports["reap"] = Napi::Function::New<reap>(env);
  exports["useSpareCore"] = Napi::Function::New<useSpareCore>(env);
  exports["releaseCore"] = Napi::Function::New<releaseCore>(env);
  exports["lostMs"] = Napi::Function::New<lostMs>(env);
  exports["withdrawRelay"] = Napi::Function::New<withdrawRelay>(env);
  exports["copyExtents"] = Napi::Function::New<copyExtents>(env);
  return exports;
}

NODE_API_MODULE(addon, initialise)
