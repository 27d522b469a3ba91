#pragma once

#include <deque>

#include "support/handle.h"

namespace satura {

// A table whose items stay where they are as it grows. Indexing a deque is slow, so pointers are kept too.
template <class Key, class T>
class StableTable {
 public:
  StableTable() = default;
  StableTable(const StableTable& other) {
    for (const T& item : other.items_) add(T(item));
  }
  StableTable(StableTable&&) noexcept = default;
  StableTable& operator=(const StableTable&) = delete;
  StableTable& operator=(StableTable&&) noexcept = default;
  ~StableTable() = default;

  T& operator[](Key key) { return *index_[key]; }
  const T& operator[](Key key) const { return *index_[key]; }
  Key add(T&& item) { return index_.add(&items_.emplace_back(std::move(item))); }

  uint32_t size() const { return index_.size(); }
  HandleRange<Key> keys() const { return index_.keys(); }

 private:
  std::deque<T> items_;
  Table<Key, T*> index_;
};

}  // namespace satura
