// Builds a cheap expression for a polynomial: common factors taken out, scalars gathered before they meet a
// vector, and sums as chains in which each addition can fuse with a multiplication.
#pragma once

#include "egraph/generate/pairs.h"
#include "egraph/generate/polynomial.h"

namespace satura {

struct SynthesisStyle {
  bool merges_divisors = false;
  const PairCounts* pairs = nullptr;  // Common pairs are grouped first.
};

Value synthesize(Graph& graph, Maker& maker, const Polynomial& polynomial, const SynthesisStyle& style);

}  // namespace satura
