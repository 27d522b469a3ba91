// Most of what a run allocates is small and soon freed, and glibc spends a twelfth of the time on that. This
// program has one thread, so it keeps a free list for each small size. All else is left to `malloc`.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#include "support/compiler.h"

namespace {

constexpr size_t kGrain = alignof(std::max_align_t), kLargest = 512;

// Each block starts with its size in grains, or 0 if `malloc` owns it. A free one then names the next.
constexpr size_t kHeader = sizeof(size_t);
constexpr size_t kChunk = 16 << 10;

std::array<void*, kLargest / kGrain + 2> free_lists;
char* rest = nullptr;
size_t rest_size = 0;

size_t& grains_of(void* block) { return static_cast<size_t*>(block)[-1]; }

// Has room for a header before it.
SATURA_NOINLINE char* from_malloc(size_t size) {
  void* const start = size < SIZE_MAX - kGrain ? std::malloc(size + kGrain) : nullptr;
  if (start == nullptr) throw std::bad_alloc();
  char* const block = static_cast<char*>(start) + kGrain;
  grains_of(block) = 0;
  return block;
}

}  // namespace

void* operator new(size_t size) {
  if (size > kLargest) return from_malloc(size);
  const size_t grains = (size + kHeader + kGrain - 1) / kGrain;
  if (void* const block = free_lists[grains])
    return std::exchange(free_lists[grains], *static_cast<void**>(block));
  if (rest_size < grains * kGrain) {
    rest = from_malloc(kChunk);
    rest_size = kChunk;
  }
  rest_size -= grains * kGrain;
  grains_of(rest) = grains;
  return std::exchange(rest, rest + grains * kGrain);
}

void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  const size_t grains = grains_of(block);
  if (grains == 0) return std::free(static_cast<char*>(block) - kGrain);
  *static_cast<void**>(block) = std::exchange(free_lists[grains], block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
