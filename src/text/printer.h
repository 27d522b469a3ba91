// The IR as text, which docs/ir.md describes.
#pragma once

#include <string>

#include "ir/module.h"

namespace satura {

enum class Naming : uint8_t {
  friendly,  // By OpName, else counted from zero.
  by_index,  // Each value by its handle, as the verifier and a debugger know it.
};

// Functions need not pass the verifier, as long as their constructs are closed.
std::string print_module(const Module& module);
std::string print_function(const Module& module, FunctionId function, Naming naming = Naming::friendly);

}  // namespace satura
