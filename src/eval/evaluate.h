// What each arithmetic op computes. The constant folder and the interpreter both ask here.
#pragma once

#include <span>

#include "ir/module.h"

namespace satura {

struct Datum {
  const TypeInfo* type = nullptr;
  std::span<const uint64_t> lanes;
};

// Ordered from best to worst.
enum class Outcome : uint8_t {
  exact,  // These bits, up to the payload of a NaN. Where the mode is open: nearest even, denormals kept.
  approximate,  // One of the results that a device may give.
  undefined,    // An undefined value in some lane.
  trap,         // Undefined behaviour, or no one result: entry points demand opposite float modes.
};

struct Evaluation {
  Outcome outcome = Outcome::exact;
  uint16_t undefined_lanes = 0;  // A mask. These lanes hold zero.
  Lanes lanes{};
};

// The operands must fit the op, as `result_type` checks. The result is the same on every host,
// provided that the thread has the default floating-point environment.
Evaluation evaluate(const Module& module, Op op, const TypeInfo& result, std::span<const Datum> operands);

}  // namespace satura
