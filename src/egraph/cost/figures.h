// The figures of the cost model. An op that is not named here costs what src/ir/ops.def says.
//
// They describe what desktop and mobile GPUs have in common: one lane at a time, a fused multiply-add,
// negate, abs and saturate as free modifiers, a slower unit for reciprocals, roots and the like, and room for
// one literal in an instruction.
#pragma once

#include <array>
#include <cstdint>

#include "ir/ops.h"

namespace satura::cost {

// The unit is a sixteenth of a plain instruction.
constexpr uint32_t kPerTableUnit = 4;
constexpr uint32_t kPlain = kAlu * kPerTableUnit;
constexpr uint32_t kTranscendental = kSlow * kPerTableUnit;
constexpr uint32_t kSecondLiteral = kPlain * 3 / 8;  // A move into a register, which others may share.
constexpr uint32_t kOffset =
    kPlain / 2;  // Adding a constant integer, which a memory access often does for nothing.
constexpr uint32_t kStep = kPlain * 3 / 2;  // After its comparison. A driver may make it in two steps.
constexpr uint32_t kDivisionByConstant = 3 * kPlain;

// By the number of loops in which a value changes.
constexpr std::array<uint32_t, 4> kLoopWeight = {1, 3, 6, 8};

// Adreno and Apple compute what is uniform once a draw, and AMD computes its floats in each lane.
constexpr uint32_t kUniformDiscount = 2;

// Register pressure: a lane that is held, times the lanes that arrive meanwhile.
constexpr uint32_t kWaitingLanesPerUnit = 8, kDearestWait = kPlain;

// A new instruction must be better, not merely as good: any change risks a longer live range.
constexpr uint32_t kChange = 1;
// Drivers regroup addresses themselves, so less of what the model sees there is a gain.
constexpr uint32_t kIntegerChange = kPlain / 4;

}  // namespace satura::cost
