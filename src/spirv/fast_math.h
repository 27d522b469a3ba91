// FPFastMathMode, to and from float freedoms.
#pragma once

#include <utility>

#include "ir/flags.h"
#include "ir/spirv_names.h"

namespace satura {

constexpr std::pair<uint32_t, Flags> kFastMathBits[] = {
    {spv::FPFastMathModeNotNaNMask, flag::kNoNan},     {spv::FPFastMathModeNotInfMask, flag::kNoInf},
    {spv::FPFastMathModeNSZMask, flag::kNoSignedZero}, {spv::FPFastMathModeAllowRecipMask, flag::kReciprocal},
    {newer::kFastMathContract, flag::kContract},       {newer::kFastMathReassociate, flag::kReassociate},
    {newer::kFastMathTransform, flag::kTransform},
};

constexpr Flags from_fast_math(uint32_t mask) {
  if ((mask & spv::FPFastMathModeFastMask) != 0) return flag::kFloatFreedoms;
  Flags flags;
  for (const auto& [bit, freedom] : kFastMathBits) {
    if ((mask & bit) != 0) flags |= freedom;
  }
  return flags;
}

constexpr uint32_t to_fast_math(Flags flags) {
  if (!flags.has(flag::kContract | flag::kReassociate)) flags -= flag::kTransform;
  uint32_t mask = 0;
  for (const auto& [bit, freedom] : kFastMathBits) {
    if (flags.has(freedom)) mask |= bit;
  }
  return mask;
}

}  // namespace satura
