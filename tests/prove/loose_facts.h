#pragma once

#include <random>

#include "analysis/value_facts.h"
#include "prove/trial.h"

namespace satura::test {

// Tells the analyses some of the truth about a param: from nothing to its exact value.
void assume_loosely(ValueFacts& facts, Value param, const Cells& cells, std::mt19937_64& random);

}  // namespace satura::test
