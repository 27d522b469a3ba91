// What is known of a loop's counter on every trip.
#pragma once

#include <optional>

#include "analysis/integer_facts.h"
#include "eval/numbers.h"
#include "ir/regions.h"

namespace satura {

// For a scalar param to which each trip adds a constant. `first` describes its first value.
//
//   for (int i = 0; i < n; ++i)       is never negative, since `i < n` stops it before it wraps
//   for (int i = 0; i < n; i += 4)    is a multiple of 4, but may wrap
std::optional<IntegerFacts<Word>> counter_facts(const Module& module, const Body& body, const Loop& loop,
                                                Value param, const IntegerFacts<Word>& first);

}  // namespace satura
