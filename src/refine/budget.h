// A proof counts its steps and never looks at a clock, so its verdict is the same on any machine. What it
// keeps costs a step for every two or three bytes, which bounds its memory too.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "support/error.h"

namespace satura::refine {

// Says where a proof stopped. The modules may still agree.
struct NoProof : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Budget {
 public:
  explicit Budget(uint64_t steps) : limit_(steps) {}

  void spend(uint64_t steps) {
    spent_ += steps;
    if (spent_ > limit_) fail<NoProof>("the proof ran out of steps");
  }
  // Counts a level of recursion for as long as it lives, so that no input can overflow the stack.
  class Level {
   public:
    explicit Level(Budget& budget) : budget_(budget) {
      if (budget_.depth_ == kMostLevels) fail<NoProof>("the code is nested too deep");
      ++budget_.depth_;
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --budget_.depth_; }

   private:
    Budget& budget_;
  };

  uint64_t left() const { return limit_ - std::min(spent_, limit_); }
  uint64_t spent() const { return spent_; }

 private:
  static constexpr uint32_t kMostLevels = 2000;

  uint64_t limit_, spent_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace satura::refine
