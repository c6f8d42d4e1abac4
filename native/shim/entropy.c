// Expands the broker's keys into thread picks and random bytes.
#include "shim.h"

#define GOLDEN_RATIO 0x9e3779b97f4a7c15UL

static unsigned long entropy_key, thread_key, words_drawn;

// The finaliser of SplitMix64.
static unsigned long expand(unsigned long key, unsigned long counter) {
  unsigned long bits = key + counter * GOLDEN_RATIO;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9UL;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebUL;
  return bits ^ bits >> 31;
}

void set_keys(const struct keys_command *keys) {
  entropy_key = keys->entropy_key;
  thread_key = keys->thread_key;
  words_drawn = 0;
}

unsigned long draw_for_threads(long purpose) { return expand(expand(thread_key, now_ns), purpose); }

long get_random(char *bytes, unsigned long length_bytes) {
  unsigned long block[32];
  length_bytes = MIN(length_bytes, 0x7ffff000UL);
  for (unsigned long done = 0; done < length_bytes; done += sizeof block) {
    unsigned long count = MIN(sizeof block, length_bytes - done);
    for (unsigned long i = 0; i * sizeof *block < count; i++) block[i] = expand(entropy_key, ++words_drawn);
    if (guarded_copy(bytes + done, block, count)) return -EFAULT;
  }
  return length_bytes;
}
