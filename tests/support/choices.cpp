#include "tests/support/choices.h"

#include <algorithm>

#include "check/inputs.h"

namespace satura::test {

uint32_t Choices::below(size_t bound) {
  if (position_ == made_.size()) made_.push_back(seed_ ? check::scramble(*seed_, position_) >> 32 : 0);
  uint32_t& choice = made_[position_++];
  choice = static_cast<uint32_t>(choice % bound);
  return choice;
}

std::vector<uint32_t> Choices::made() const {
  size_t count = position_;
  while (count > 0 && made_[count - 1] == 0) --count;
  return {made_.begin(), made_.begin() + static_cast<ptrdiff_t>(count)};
}

std::vector<uint32_t> shrink(std::vector<uint32_t> failing, const std::function<bool(Choices&)>& fails,
                             size_t most_attempts) {
  size_t attempts = 0;
  const auto attempt = [&](const std::vector<uint32_t>& candidate) {
    if (candidate == failing || attempts++ >= most_attempts) return false;
    Choices choices(candidate);
    if (!fails(choices)) return false;
    failing = choices.made();
    return true;
  };
  const auto edit = [&](size_t start, size_t length, bool cuts) {
    std::vector<uint32_t> candidate = failing;
    const auto first = candidate.begin() + static_cast<ptrdiff_t>(start);
    const auto past = first + static_cast<ptrdiff_t>(std::min(length, candidate.size() - start));
    if (cuts) {
      candidate.erase(first, past);
    } else {
      std::fill(first, past, 0);
    }
    return attempt(candidate);
  };

  for (std::vector<uint32_t> before; before != failing && attempts < most_attempts;) {
    before = failing;
    for (size_t length = failing.size() / 2; length > 0; length = length * 3 / 4) {
      for (size_t start = 0; start < failing.size(); start += length / 4 + 1) {
        while (start < failing.size() && edit(start, length, true)) continue;
        if (start < failing.size()) edit(start, length, false);
      }
    }
    // Where the plainest alternative does not fail, the one before this may. If it asks for fewer choices,
    // those that are left over must go with it, or the later ones would change their meaning.
    for (size_t i = 0; i < failing.size(); ++i) {
      if (failing[i] < 2) continue;
      std::vector<uint32_t> candidate = failing;
      --candidate[i];
      while (!attempt(candidate) && i + 1 < candidate.size() && candidate[i + 1] == 0)
        candidate.erase(candidate.begin() + static_cast<ptrdiff_t>(i) + 1);
    }
  }
  return failing;
}

}  // namespace satura::test
