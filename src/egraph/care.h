// Where a shader depends on more than its float freedoms promise: hashes, rounding tricks, compensated sums
// and guards. The search leaves those steps as they are written.
#pragma once

#include "egraph/sources.h"
#include "ir/module.h"

namespace satura {

// Each asks more than the one before.
enum class Care : uint8_t {
  none,
  sign,   // A root, logarithm or division follows, so what was not negative or not zero must stay so.
  steps,  // A jump such as `floor` follows, or the value's own rounding error is used. No step may change.
  hash,   // Its last bit decides a result, and so does the last bit of all that feeds it.
};

Table<Value, Care> find_care(const Module& module, const Body& body, const Sources& sources);

}  // namespace satura
