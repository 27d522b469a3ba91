// What an instruction or a function does besides computing a result from its operands. With no effects it is
// pure, and may run anywhere, any number of times.
#pragma once

#include "support/bit_set.h"

namespace satura {

using Effects = BitSet<struct EffectsTag>;

namespace effect {

// Some operands make it undefined behaviour, so it may run only where the program ran it.
constexpr Effects kTraps{1 << 0};
// Reads its operands in the other invocations of the quad, which must have computed them: derivatives.
constexpr Effects kReadsNeighbours{1 << 1};
// Depends on which invocations run it together: subgroup operations and barriers.
constexpr Effects kConvergent{1 << 2};
// Reads memory that can change.
constexpr Effects kReads{1 << 3};
// Writes memory, or can be observed in another way, as a volatile load can.
constexpr Effects kWrites{1 << 4};
// May end or demote the invocation, and so guards all that follows it.
constexpr Effects kEndsInvocation{1 << 5};
// Tells a debugger of a variable, and nothing else.
constexpr Effects kDebug{1 << 6};

// An instruction with one of these is needed even if its result is not.
constexpr Effects kObservable = kWrites | kEndsInvocation;
// An instruction with one of these needs its invocations to have reconverged.
constexpr Effects kNeedsReconvergence = kReadsNeighbours | kConvergent;
// An instruction with no others depends on its operands alone, so it can stand for an equal one.
constexpr Effects kShareable = kTraps | kReadsNeighbours;
constexpr Effects kUnknown = kTraps | kReadsNeighbours | kConvergent | kReads | kWrites | kEndsInvocation;

}  // namespace effect

}  // namespace satura
