// HLSL front ends leave images, samplers and pointers to buffers in locals, structs, arrays and parameters,
// where Vulkan allows none. The ordinary passes remove them, once they are told to inline, promote and unroll
// whatever it takes.
#pragma once

#include "ir/module.h"

namespace satura {

// Whether the type is or holds a resource or a logical pointer, and no state that must stay in memory.
bool holds_resources(const Types& types, Type type);

// Whether it takes or returns a resource, keeps one in a private variable, or has an operand that its callers
// must settle.
bool must_be_inlined(const Module& module, const Function& function);

// The first instruction that has a resource where Vulkan allows none, if there is one.
Value find_unresolved(const Module& module, const Function& function);

// Throws InvalidInput, which names the resources that the instruction may stand for.
[[noreturn]] void fail_unresolved(const Module& module, const Function& function, Value value);

}  // namespace satura
