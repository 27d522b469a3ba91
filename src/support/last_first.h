// Clang 14 cannot compile the views of GCC 12's library, and Debian 12 pairs the two.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>

namespace satura {

// Up to `most` items from the end, for a range loop.
template <class Items>
auto last_first(const Items& items, size_t most = SIZE_MAX) {
  struct Range {
    auto begin() const { return first; }
    auto end() const { return past; }
    decltype(items.rbegin()) first, past;
  };
  return Range{items.rbegin(),
               std::next(items.rbegin(), static_cast<ptrdiff_t>(std::min(most, items.size())))};
}

}  // namespace satura
