// The index behind hash-consing. It holds handles only: the keys stay in their own dense tables.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "support/compiler.h"

namespace satura {

constexpr uint64_t hash_mix(uint64_t seed, uint64_t word) {
  const uint64_t product = (seed ^ word) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29);
}

template <class Key>
class InternTable {
 public:
  explicit InternTable(size_t expected = 16) : slots_(std::bit_ceil(2 * expected + 2)) {}

  template <class Matches>
  Key find(uint64_t hash, Matches matches) const {
    const uint32_t tag = tag_of(hash);
    for (size_t i = tag;; ++i) {
      const Slot& slot = slots_[i & (slots_.size() - 1)];
      if (!slot.key || (slot.tag == tag && matches(slot.key))) return slot.key;
    }
  }

  void insert(uint64_t hash, Key key) {
    ++count_;
    place({tag_of(hash), key});
    make_room();
  }

  // Like insert, but takes the place of an entry that matches.
  template <class Matches>
  void assign(uint64_t hash, Key key, Matches matches) {
    const uint32_t tag = tag_of(hash);
    for (size_t i = tag;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.key && (slot.tag != tag || !matches(slot.key))) continue;
      count_ += slot.key ? 0 : 1;
      slot = {tag, key};
      return make_room();
    }
  }

 private:
  struct Slot {
    uint32_t tag = 0;
    Key key;
  };

  static uint32_t tag_of(uint64_t hash) { return static_cast<uint32_t>(hash >> 32); }

  void make_room() {
    if (2 * count_ > slots_.size()) grow();
  }

  SATURA_NOINLINE void grow() {
    std::vector<Slot> old(2 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.key) place(slot);
    }
  }

  void place(Slot slot) {
    size_t i = slot.tag;
    while (slots_[i & (slots_.size() - 1)].key) ++i;
    slots_[i & (slots_.size() - 1)] = slot;
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace satura
