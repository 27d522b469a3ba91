// Runs a module before and after a change, on the interpreter.
#pragma once

#include <gtest/gtest.h>

#include "check/compare.h"

namespace satura::test {

// Fails at the first difference, and also if no run was conclusive.
inline testing::AssertionResult computes_the_same(const Module& before, const Module& after,
                                                  const check::CompareOptions& options = {}) {
  const check::Comparison comparison = check::compare_modules(before, after, options);
  if (!comparison.difference.empty()) return testing::AssertionFailure() << comparison.difference;
  if (comparison.conclusive_runs > 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no run was conclusive: " << comparison.last_obstacle;
}

}  // namespace satura::test
