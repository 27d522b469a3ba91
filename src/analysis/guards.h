// What may keep control from reaching an instruction once its region has been entered.
#pragma once

#include "ir/module.h"

namespace satura {

// For each instruction, its innermost guard: the latest of its region's marker, the end of a construct that
// has a way out, and an instruction that may end the invocation. None at the start of the function. Control
// that has passed the guard is sure to reach the instruction, so two with the same guard run in the same
// invocations.
//
//   %a = ...              // None.
//   if %c { discard }
//   %b = ...              // The end of the first if.
//   if %d { %e = ... }    // The second if.
//   %f = ...              // The same as %b.
//
// All markers of a construct have the guard of its first.
Table<Value, Value> find_guards(const Module& module, const Body& body);

}  // namespace satura
