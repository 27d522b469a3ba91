// What an instruction is allowed, and what it is held to.
#pragma once

#include "support/bit_set.h"

namespace satura {

using Flags = BitSet<struct FlagsTag, Bits24>;

namespace flag {

// Freedoms.
constexpr Flags kNoNan{1 << 0}, kNoInf{1 << 1}, kNoSignedZero{1 << 2};
constexpr Flags kReciprocal{1 << 3}, kContract{1 << 4}, kReassociate{1 << 5}, kTransform{1 << 6};
constexpr Flags kRelaxed{1 << 7};
constexpr Flags kNoSignedWrap{1 << 8}, kNoUnsignedWrap{1 << 9};

// Duties.
constexpr Flags kPrecise{1 << 10};       // Written as NoContraction.
constexpr Flags kExplicitMode{1 << 11};  // Its float freedoms are written as FPFastMathMode.
constexpr Flags kNonUniform{1 << 12};
constexpr Flags kGuarded{1 << 13};  // Pinned where it stands, although its op may float.
constexpr Flags kOrdered{1 << 14};  // A volatile or coherent access, local or parameter.

// The sign that an integer result was declared with. It binds the writer only if the value is relaxed.
constexpr Flags kSigned{1 << 15};

// Tolerances: how much of its float freedoms a rewrite may use without harm to the instruction's users. Only
// `mark_tolerances` grants them, and they are never written out.
constexpr Flags kMayAssume{1 << 16};   // No user tests for NaN, infinity or the sign of zero.
constexpr Flags kMayRound{1 << 17};    // No user needs its last bits.
constexpr Flags kMayCancel{1 << 18};   // An error that is small beside the terms of its sums does no harm.
constexpr Flags kMayRescale{1 << 19};  // Other partial results of its operands will stay in range.
constexpr Flags kMayForget{
    1 << 20};  // No user compares or bounds it, so none sees if an operand's NaN is lost.

constexpr Flags kTolerances = kMayAssume | kMayRound | kMayCancel | kMayRescale | kMayForget;
constexpr Flags kInexact = kReciprocal | kContract | kReassociate | kTransform;
constexpr Flags kFloatFreedoms = kNoNan | kNoInf | kNoSignedZero | kInexact;
constexpr Flags kNoWrap = kNoSignedWrap | kNoUnsignedWrap;
constexpr Flags kFreedoms = kFloatFreedoms | kTolerances | kRelaxed | kNoWrap;

}  // namespace flag

// The flags of one instruction that stands for two: the freedoms of both and the duties of either.
constexpr Flags stricter(Flags survivor, Flags other) {
  Flags merged = (survivor & other & flag::kFreedoms) | (survivor - flag::kFreedoms) |
                 (other - flag::kFreedoms - flag::kSigned);
  if (survivor.has(flag::kSigned) != other.has(flag::kSigned)) merged -= flag::kRelaxed;
  return merged;
}

}  // namespace satura
