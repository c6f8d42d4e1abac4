#include "cases.h"
#include <semaphore.h>
#include <sys/sem.h>
#include <sys/shm.h>

#define PAGE 4096

static char *private_pages(void *address, size_t count, int flags) {
  return mmap(address, count * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

CASE(a_hint_never_replaces_a_mapping) {
  char *pages = private_pages(NULL, 2, 0);
  pages[0] = 1;
  SHOW(private_pages(pages, 1, 0) != pages);
  SHOW(private_pages(pages, 1, MAP_FIXED_NOREPLACE));
  SHOW(pages[0]);
  SHOW(private_pages(pages, 1, MAP_FIXED) == pages);
  SHOW(pages[0]);
  SHOW(private_pages(NULL, 0, 0));
  SHOW(munmap(pages + 1, PAGE));
}

CASE(a_mapping_keeps_its_bytes_when_it_grows) {
  char *pages = private_pages(NULL, 2, 0);
  pages[5] = 7;
  SHOW(mremap(pages, PAGE, 2 * PAGE, 0));
  pages = mremap(pages, PAGE, 1000 * PAGE, MREMAP_MAYMOVE);
  SHOW(pages[5]);
  SHOW(pages[999 * PAGE]);
  SHOW(madvise(pages, PAGE, MADV_DONTNEED));
  SHOW(pages[5]);
}

CASE(address_space_can_be_reserved_again_and_again) {
  long failures = 0;
  for (int round = 0; round < 5000; round++) {
    void *reserved = mmap(NULL, 10L << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    failures += reserved == MAP_FAILED || munmap(reserved, 10L << 30) != 0;
  }
  SHOW(failures);
}

CASE(a_bad_pointer_fails_the_call_and_not_the_process) {
  char *volatile bad = (char *)8;
  Pipe channel = open_pipe(0);
  SHOW(write(channel.writer, bad, 4));
  SHOW(open(bad, O_RDONLY));
  put_byte(channel.writer);
  SHOW(read(channel.reader, bad, 1));
  SHOW(syscall(SYS_uname, bad));
  SHOW(syscall(SYS_clock_gettime, CLOCK_REALTIME, bad));
}

/** `here` and `there` show the same memory, perhaps at different addresses. */
static void take_turns(sem_t *here, sem_t *there) {
  for (int index = 0; index < 2; index++) sem_init(&here[index], true, 0);
  pid_t child = IN_CHILD(for (int turn = 0; turn < 3; turn++) sem_wait(&there[0]), puts("child"), sem_post(&there[1]));
  for (int turn = 0; turn < 3; turn++) puts("parent"), sem_post(&here[0]), sem_wait(&here[1]);
  show_end(child);
}

CASE(processes_take_turns_through_anonymous_memory) {
  sem_t *page = shared_page();
  take_turns(page, page);
  struct timespec deadline = ms_from_now(CLOCK_REALTIME, 2);
  SHOW(sem_timedwait(page, &deadline));
}

static void take_turns_in_file(int fd) {
  MUST(ftruncate(fd, 2 * PAGE));
  char *whole = (char *)MUST(mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0));
  take_turns((sem_t *)(whole + PAGE), mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, PAGE));
}

CASE(a_futex_in_a_file_is_the_same_at_any_address) {
  take_turns_in_file(open("shared", O_RDWR | O_CREAT, 0600));
  take_turns_in_file(memfd_create("shared", 0));
  char name[32];
  sprintf(name, "/weft-test-%d", getpid());
  int fd = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
  SHOW(shm_unlink(name));
  take_turns_in_file(fd);
}

CASE(a_system_v_segment_is_shared_and_counts_its_users) {
  int id = MUST(shmget(IPC_PRIVATE, 100, 0600));
  void *first = shmat(id, NULL, 0), *second = shmat(id, NULL, 0);
  struct shmid_ds status;
  SHOW(shmctl(id, IPC_RMID, NULL));
  take_turns(first, second);
  show_end(IN_CHILD(shmctl(id, IPC_STAT, &status), SHOW(status.shm_nattch)));
  SHOW(shmdt(first));
  SHOW(shmdt(first));
  shmctl(id, IPC_STAT, &status);
  SHOW(status.shm_nattch);
  SHOW(status.shm_segsz);
  shmdt(second);
  SHOW(shmctl(id, IPC_STAT, &status));
}

CASE(a_system_v_semaphore_blocks_until_it_is_raised) {
  int id = MUST(semget(IPC_PRIVATE, 2, 0600));
  SHOW(semctl(id, 1, SETVAL, 5));
  SHOW(semop(id, (struct sembuf[]){{1, -1, 0}, {0, -1, IPC_NOWAIT}}, 2));
  SHOW(semctl(id, 1, GETVAL));
  SHOW(semtimedop(id, &(struct sembuf){0, -1, 0}, 1, &(struct timespec){0, MILLISECOND_NS}));
  pid_t child = IN_CHILD(semop(id, &(struct sembuf){0, 1, 0}, 1));
  SHOW(semop(id, &(struct sembuf){0, -1, 0}, 1));
  show_end(child);
  show_end(IN_CHILD(semop(id, &(struct sembuf){1, -2, SEM_UNDO}, 1)));
  SHOW(semctl(id, 1, GETVAL));
  SHOW(semctl(id, 0, IPC_RMID));
  SHOW(semctl(id, 0, GETVAL));
}

CASE(a_robust_mutex_tells_of_its_owners_death) {
  pthread_mutex_t *mutex = mmap(NULL, sizeof *mutex, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(mutex, &attributes);
  for (int killed = 0; killed < 2; killed++) {
    int locked[2];
    char byte;
    SHOW(pipe(locked));
    pid_t owner = fork();
    if (owner == 0) {
      pthread_mutex_lock(mutex);
      if (write(locked[1], "", 1) == 1) usleep(killed ? 900000 : 20000);
      _exit(0);
    }
    SHOW(read(locked[0], &byte, 1));
    if (killed) kill(owner, SIGKILL);
    SHOW(pthread_mutex_lock(mutex) == EOWNERDEAD);
    SHOW(pthread_mutex_consistent(mutex));
    SHOW(pthread_mutex_unlock(mutex));
    waitpid(owner, NULL, 0);
  }
}

CASE(half_of_a_vast_space_can_be_reserved_again_and_again) {
  for (int round = 0; round < 3; round++) {
    void *at = mmap(NULL, 9L << 40, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SHOW(munmap(at, 9L << 40));
  }
}
