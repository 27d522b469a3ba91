#pragma once

#include <utility>
#include <vector>

#include "support/handle.h"

namespace satura {

// A table whose items stay where they are as it grows. A deque would allocate for every third.
template <class Key, class T>
class StableTable {
 public:
  StableTable() = default;
  StableTable(const StableTable& other) {
    for (const T* item : other.index_) add(T(*item));
  }
  StableTable(StableTable&&) noexcept = default;
  StableTable& operator=(const StableTable&) = delete;
  StableTable& operator=(StableTable&&) noexcept = default;
  ~StableTable() = default;

  T& operator[](Key key) { return *index_[key]; }
  const T& operator[](Key key) const { return *index_[key]; }
  Key add(T&& item) {
    if (size() % kBlockSize == 0) blocks_.emplace_back().reserve(kBlockSize);
    return index_.add(&blocks_.back().emplace_back(std::move(item)));
  }

  uint32_t size() const { return index_.size(); }
  HandleRange<Key> keys() const { return index_.keys(); }

 private:
  static constexpr uint32_t kBlockSize = 32;

  std::vector<std::vector<T>> blocks_;
  Table<Key, T*> index_;
};

}  // namespace satura
