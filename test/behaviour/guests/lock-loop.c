// Makes no system call and changes memory in each lap, as a new MongoDB primary does.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int is_stopped;

static void *stop_soon(void *nothing) {
  usleep(20000);
  pthread_mutex_lock(&lock);
  is_stopped = 1;
  pthread_mutex_unlock(&lock);
  return nothing;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, stop_soon, NULL);
  long laps = 0;
  for (int is_over = 0; !is_over; laps++) {
    pthread_mutex_lock(&lock);
    is_over = is_stopped;
    pthread_mutex_unlock(&lock);
  }
  printf("stopped after %ld laps\n", laps);
}
