// What a debugger is told of source variables. Passes never see it as instructions: it is part of the origin
// of the value that it names. So it follows that value, keeps nothing alive, and cannot change the code.
#pragma once

#include <span>
#include <vector>

#include "ir/module.h"

namespace satura {

// Turns each DebugDeclare and DebugValue into a binding.
void attach_debug_bindings(Module& module);

// A binding of the same source variable, or of a part of it, for what took a local's place. That is a value,
// or a pointer to a smaller local.
Binding rebind(Module& module, const Binding& declared, Type type, std::span<const uint32_t> members);

// A leaf cannot bear bindings. Those of a constant go to the latest instruction, and name the constant.
void add_bindings(Module& module, Body& body, Value value, std::span<const Binding> bindings);

inline std::span<const Binding> bindings_of(const Module& module, Origin origin) {
  return origin ? module.origins[origin].bindings : std::span<const Binding>();
}

}  // namespace satura
