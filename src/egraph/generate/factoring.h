// Finds the common factor whose removal saves the most work.
#pragma once

#include <optional>

#include "egraph/generate/polynomial.h"

namespace satura {

using Factors = decltype(Product::factors);

// A sum as `common * inner + rest`.
struct Factoring {
  Product common;
  Sum inner, rest;
  size_t place = 0;  // Of the product among the rest.
};

// None if every factoring costs more. `lanes` is the width of the terms that are not scalars.
std::optional<Factoring> best_factoring(const Sum& terms, uint32_t lanes);

// Removes the factor once, if it is there.
bool take(Factors& factors, const Factor& factor);

}  // namespace satura
