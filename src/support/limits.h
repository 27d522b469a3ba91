// Past these, a module is refused at once. docs/limits.md gives the reasons.
#pragma once

#include <cstddef>

namespace satura {

constexpr size_t kMostWords = size_t{1} << 26;
constexpr size_t kMostInstructions = size_t{1} << 24;  // Of one function, after inlining.
constexpr size_t kDeepestNesting =
    4096;  // Of constructs in the IR, where a loop with a continue block takes two.

}  // namespace satura
