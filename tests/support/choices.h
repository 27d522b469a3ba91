// The decisions of a random generator, kept so that they can be replayed and shrunk.
//
// Any list of numbers is a valid list of decisions, and zero always picks the plainest alternative. So a
// failing case shrinks by cutting and lowering numbers, with no knowledge of what they built.
#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <vector>

namespace satura::test {

class Choices {
 public:
  explicit Choices(uint64_t seed) : seed_(seed) {}
  // Zeros follow the end of the list.
  explicit Choices(std::vector<uint32_t> recorded) : made_(std::move(recorded)) {}

  uint32_t below(size_t bound);
  bool one_in(uint32_t odds) { return below(odds) == odds - 1; }
  template <class Range>
  auto among(const Range& range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }
  template <class T>
  T among(std::initializer_list<T> list) {
    return among<std::initializer_list<T>>(list);
  }

  std::vector<uint32_t> made() const;

 private:
  std::optional<uint64_t> seed_;
  std::vector<uint32_t> made_;
  size_t position_ = 0;
};

// A smaller list for which `fails` still holds, found in at most `most_attempts` calls.
std::vector<uint32_t> shrink(std::vector<uint32_t> failing, const std::function<bool(Choices&)>& fails,
                             size_t most_attempts);

}  // namespace satura::test
