// Whether one value of straight-line code may stand for another, by what a rewrite says that it keeps.
#pragma once

#include <vector>

#include "rules/rule.h"
#include "tests/support/straight_line.h"

namespace satura::test {

// Floats that cancel: beside plain ones of any scale, zero, and numbers within a few ulps of 1 or of one
// that was drawn before.
Numbers cancelling_inputs(Choices& choices, size_t count);

class KeptAccuracy {
 public:
  // Runs the body on the inputs and on their neighbours. Those whose `is_fixed` is set have none.
  KeptAccuracy(Module& module, const Body& body, const Numbers& inputs, const std::vector<bool>& is_fixed,
               Choices& choices);

  // Whether all values on the way to it are far from overflow and underflow.
  bool is_in_range(Value value) const;
  bool keeps(Keeps claim, Value original, Value other) const;

 private:
  struct Run {
    Table<Value, Numbers> narrow, wide;  // At 32 and at 64 bits.
  };
  // Of the floats on the way to a value, apart from zeros.
  struct Sizes {
    double least, most;
  };

  bool keeps_lane(Keeps claim, Value original, size_t lane, double found) const;

  std::vector<Run> runs_;  // The first is on the inputs themselves.
  Table<Value, Sizes> sizes_;
};

}  // namespace satura::test
