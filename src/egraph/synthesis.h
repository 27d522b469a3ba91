// Builds a cheap expression for a polynomial: common factors taken out, scalars gathered before they meet a
// vector, and sums as chains in which each addition can fuse with a multiplication.
#pragma once

#include "egraph/pairs.h"
#include "egraph/polynomial.h"

namespace satura {

struct Style {
  bool factors_out = true;
  bool merges_divisors = false;
  const PairCounts* pairs = nullptr;  // Common pairs are grouped first.
};

// None if a constant would be out of range.
Value synthesize(Graph& graph, const Polynomial& polynomial, const Style& style);

}  // namespace satura
