// Typed indexes, and the dense tables that they index.
#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/compiler.h"

namespace satura {

// A default handle names nothing and tests false.
template <class Tag>
struct Handle {
  static constexpr uint32_t kNone = ~uint32_t{0};

  constexpr Handle() = default;
  constexpr explicit Handle(uint64_t position) : index(static_cast<uint32_t>(position)) {}

  constexpr explicit operator bool() const { return index != kNone; }
  constexpr Handle next(uint32_t steps = 1) const { return Handle(index + steps); }
  constexpr Handle previous() const { return Handle(index - 1); }
  friend constexpr bool operator==(Handle, Handle) = default;
  friend constexpr std::strong_ordering operator<=>(Handle a, Handle b) { return a.index <=> b.index; }

  uint32_t index = kNone;
};

// Consecutive handles, for range loops.
template <class Key>
class HandleRange {
 public:
  struct Iterator {
    Key key;
    Key operator*() const { return key; }
    void operator++() { key = key.next(); }
    bool operator==(const Iterator&) const = default;
  };

  HandleRange(Key first, Key past) : first_(first), past_(past) {}
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {past_}; }
  uint32_t size() const { return past_.index - first_.index; }
  bool empty() const { return first_ == past_; }
  Key operator[](size_t i) const { return Key(first_.index + i); }
  Key past() const { return past_; }

 private:
  Key first_, past_;
};

template <class Key, class T>
class Table {
 public:
  Table() = default;
  explicit Table(size_t size, const T& fill = T()) : items_(size, fill) {}

  decltype(auto) operator[](Key key) { return items_[key.index]; }
  decltype(auto) operator[](Key key) const { return items_[key.index]; }

  Key add(T item) {
    items_.push_back(std::move(item));
    return Key(items_.size() - 1);
  }
  // For side tables of something that is still growing.
  decltype(auto) grow_to(Key key) { return key.index < items_.size() ? items_[key.index] : grow(key); }
  void truncate(size_t size) { items_.resize(size); }
  void reserve(size_t size) { items_.reserve(size); }
  size_t capacity() const { return items_.capacity(); }
  bool is_full() const { return items_.size() == items_.capacity(); }
  // For a table that is not full. It makes no call, so its caller saves no registers.
  Key add_in_place(const T& item) {
    if (items_.data() + items_.size() == items_.data() + items_.capacity()) SATURA_UNREACHABLE();
    items_.push_back(item);
    return Key(items_.size() - 1);
  }

  uint32_t size() const { return static_cast<uint32_t>(items_.size()); }
  bool contains(Key key) const { return key.index < items_.size(); }
  HandleRange<Key> keys() const { return {Key(0), Key(items_.size())}; }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  SATURA_NOINLINE typename std::vector<T>::reference grow(Key key) {
    items_.resize(key.index + items_.size() / 2 + 64);
    return items_[key.index];
  }

  std::vector<T> items_;
};

}  // namespace satura
