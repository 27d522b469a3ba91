// A run of encoded instructions.
#pragma once

#include <boost/container/vector.hpp>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "support/error.h"
#include "support/small_vector.h"

namespace satura {

using Ids = SmallVector<uint32_t, 16>;

class Words {
 public:
  void add(uint32_t opcode, std::initializer_list<uint32_t> head, std::span<const uint32_t> tail = {}) {
    constexpr size_t kLongest = 0xffff, kFirstCapacity = 128;
    const size_t length = 1 + head.size() + tail.size();
    if (length > kLongest) fail<Unsupported>("an instruction would take more than {} words", kLongest);
    if (words_.capacity() == 0) words_.reserve(kFirstCapacity);
    words_.resize(words_.size() + length, boost::container::default_init);
    uint32_t* next = words_.data() + words_.size() - length;
    *next++ = static_cast<uint32_t>(length << 16) | opcode;
    for (const uint32_t word : head) *next++ = word;
    for (const uint32_t word : tail) *next++ = word;
  }
  void append(const Words& other) { words_.insert(words_.end(), other.words_.begin(), other.words_.end()); }

  uint32_t& operator[](size_t position) { return words_[position]; }
  size_t size() const { return words_.size(); }
  void reserve(size_t size) { words_.reserve(size); }
  void truncate(size_t size) { words_.resize(size, boost::container::default_init); }
  std::span<const uint32_t> view() const { return {words_.data(), words_.size()}; }

 private:
  boost::container::vector<uint32_t> words_;
};

}  // namespace satura
