// Places every mapping, since addresses reach a program's behaviour through hash tables and garbage collection.
#include "shim.h"
#include <fcntl.h>
#include <sys/mman.h>

#define PROBE_STEP_BYTES (2L << 20)
// A vast reservation must not step over the only place where it fits.
#define LONGEST_STEP_BYTES (4L << 30)
#define LOW_ARENA_START (1L << 30)
#define LOW_ARENA_END (2L << 30)

static long arena_next = ARENA_START, low_arena_next = LOW_ARENA_START, program_break = BREAK_START;
// Covers every shared mapping. Only the broker knows them exactly.
static struct range { long start, end; } shared[64];
static int shared_count;

static bool overlaps_shared(long start, long size_bytes) {
  for (int i = 0; i < shared_count; i++)
    if (start < shared[i].end && start + size_bytes > shared[i].start) return true;
  return false;
}

bool is_shared(long address) { return overlaps_shared(address, 1); }

static void add_shared(long start, long size_bytes) {
  if (shared_count < (int)(sizeof shared / sizeof *shared)) shared[shared_count++] = (struct range){start, start};
  struct range *last = &shared[shared_count - 1];
  last->start = MIN(last->start, start);
  if (start + size_bytes > last->end) last->end = start + size_bytes;
}

static void forget_shared(long start, long size_bytes) {
  for (int i = shared_count - 1; i >= 0; i--)
    if (start <= shared[i].start && start + size_bytes >= shared[i].end) shared[i] = shared[--shared_count];
}

static void tell_broker_if_shared(long start, long size_bytes) {
  if (!overlaps_shared(start, size_bytes)) return;
  forget_shared(start, size_bytes);
  ask_broker(&(struct call){SYS_munmap, {start, size_bytes}});
}

static bool reaches_shim(unsigned long start, unsigned long size_bytes) {
  return size_bytes > SHIM_BASE || start > SHIM_BASE - size_bytes;
}

static long map_if_free(long address, long size_bytes, long protection, long flags) {
  return HOST(mmap, address, size_bytes, protection, flags | MAP_FIXED_NOREPLACE, -1, 0);
}

static long place(long hint, long size_bytes, long protection, long flags) {
  bool low = flags & MAP_32BIT;
  long *next = low ? &low_arena_next : &arena_next;
  long start = low ? LOW_ARENA_START : ARENA_START, end = low ? LOW_ARENA_END : ARENA_END;
  hint &= -PAGE_BYTES;
  if (hint >= 65536 && hint < end - size_bytes) {
    long placed = map_if_free(hint, size_bytes, protection, flags);
    if (placed != -EEXIST) return placed;
  }
  for (int laps = 0; laps < 2 && size_bytes <= end - start;) {
    if (*next + size_bytes > end) *next = start, laps++;
    long placed = map_if_free(*next, size_bytes, protection, flags);
    if (!FAILED(placed)) *next += size_bytes;
    if (placed != -EEXIST) return placed;
    *next += size_bytes > PROBE_STEP_BYTES ? MIN(size_bytes, LONGEST_STEP_BYTES) : PROBE_STEP_BYTES;
  }
  return -ENOMEM;
}

static long reserve(long hint, long size_bytes, long flags) {
  long anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  if (flags & MAP_FIXED_NOREPLACE) return map_if_free(hint, size_bytes, PROT_NONE, anonymous);
  return place(hint, size_bytes, PROT_NONE, anonymous | (flags & MAP_32BIT));
}

static long map(long address, long size_bytes, long protection, int flags, long fd, long offset) {
  bool fixed = flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);
  if (size_bytes == 0 || offset % PAGE_BYTES || (fixed && address % PAGE_BYTES)) return -EINVAL;
  // Whether the host has huge pages to spare must not show.
  if (reaches_shim(fixed ? address : 0, size_bytes) || flags & MAP_HUGETLB) return -ENOMEM;
  flags &= ~MAP_LOCKED;
  if (flags & MAP_FIXED) tell_broker_if_shared(address, size_bytes);
  if (flags & MAP_ANONYMOUS && (flags & MAP_TYPE) == MAP_PRIVATE)
    return fixed ? HOST(mmap, address, size_bytes, protection, flags, -1, 0)
                 : place(address, size_bytes, protection, flags);

  long placed = flags & MAP_FIXED ? address : reserve(address, size_bytes, flags);
  if (FAILED(placed)) return placed;
  long error = ask_broker(&(struct call){SYS_mmap, {placed, size_bytes, protection, flags, fd, offset}});
  if (error && !(flags & MAP_FIXED)) HOST(munmap, placed, size_bytes);
  return error ?: placed;
}

long map_for_broker(const struct map_command *map) {
  long fd = -1;
  if (map->length_bytes && FAILED(fd = HOST(open, map->bytes, map->writable ? O_RDWR : O_RDONLY))) return fd;
  long result = HOST(mmap, map->address, map->size_bytes, map->protection, map->flags | MAP_FIXED, fd, map->offset);
  if (fd >= 0) HOST(close, fd);
  if (FAILED(result)) return result;
  if (map->flags & MAP_SHARED && !map->replaces) add_shared(map->address, map->size_bytes);
  return 0;
}

void unmap_for_broker(const struct unmap_command *unmap) {
  forget_shared(unmap->address, unmap->size_bytes);
  HOST(munmap, unmap->address, unmap->size_bytes);
}

static long remap(long old, long old_bytes, long new_bytes, int flags, long wanted) {
  if (reaches_shim(old, old_bytes) || reaches_shim(flags & MREMAP_FIXED ? wanted : old, new_bytes)) return -EINVAL;
  long moved = HOST(mremap, old, old_bytes, new_bytes, flags & MREMAP_FIXED ? flags : flags & ~MREMAP_MAYMOVE, wanted);
  if (moved == -ENOMEM && flags == MREMAP_MAYMOVE && !FAILED(wanted = reserve(0, new_bytes, 0)))
    moved = HOST(mremap, old, old_bytes, new_bytes, MREMAP_MAYMOVE | MREMAP_FIXED, wanted);
  if (!FAILED(moved) && is_shared(old)) {
    forget_shared(old, old_bytes);
    add_shared(moved, new_bytes);
    ask_broker(&(struct call){SYS_mremap, {old, old_bytes, new_bytes, moved}});
  }
  return moved;
}

static long move_break(long wanted) {
  if (wanted < BREAK_START || wanted >= INTERPRETER_BASE) return program_break;
  long mapped_end = ROUND_UP(program_break, PAGE_BYTES), change_bytes = ROUND_UP(wanted, PAGE_BYTES) - mapped_end;
  if (change_bytes < 0) HOST(munmap, mapped_end + change_bytes, -change_bytes);
  if (change_bytes > 0 &&
      FAILED(map_if_free(mapped_end, change_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS)))
    return program_break;
  return program_break = wanted;
}

static long advise(long address, long size_bytes, int advice) {
  // What MADV_FREE leaves behind depends on the host's memory pressure.
  if (advice == MADV_DONTNEED || advice == MADV_FREE) return HOST(madvise, address, size_bytes, MADV_DONTNEED);
  // A snapshot is a fork that must change nothing, so MADV_DONTFORK is only accepted.
  return advice == MADV_WIPEONFORK || advice == MADV_REMOVE ? -EINVAL : 0;
}

// A power cut can take back stores to a file only if the broker knows that they may happen.
static long protect(const struct call *call) {
  long error = HOST(mprotect, call->args[0], call->args[1], call->args[2]);
  if (!error && call->args[2] & PROT_WRITE && overlaps_shared(call->args[0], call->args[1])) ask_broker(call);
  return error;
}

long memory_call(const struct call *call) {
  const long *args = call->args;
  long size_bytes = ROUND_UP(args[1], PAGE_BYTES);
  if (call->number == SYS_brk) return move_break(args[0]);
  if (call->number == SYS_mprotect) return protect(call);
  if (call->number == SYS_mmap) return map(args[0], size_bytes, args[2], args[3], args[4], args[5]);
  if (call->number == SYS_mremap) return remap(args[0], size_bytes, ROUND_UP(args[2], PAGE_BYTES), args[3], args[4]);
  if (reaches_shim(args[0], size_bytes) || args[0] % PAGE_BYTES) return -EINVAL;
  if (call->number == SYS_madvise) return advise(args[0], size_bytes, args[2]);
  tell_broker_if_shared(args[0], size_bytes);
  return HOST(munmap, args[0], size_bytes);
}
