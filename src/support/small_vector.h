#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

namespace satura {

// Boost's iterators do not model contiguous ranges, so the conversion to a span is added here.
template <class T, size_t N = 8>
class SmallVector : public boost::container::small_vector<T, N> {
 public:
  using boost::container::small_vector<T, N>::small_vector;
  explicit SmallVector(std::span<const T> items) { this->assign(items.begin(), items.end()); }
  // NOLINTNEXTLINE(google-explicit-constructor)
  operator std::span<const T>() const { return {this->data(), this->size()}; }
};

}  // namespace satura
