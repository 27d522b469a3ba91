// Checks structure, visibility and types. It runs on every input, so it is quick.
#pragma once

#include <stdexcept>
#include <string>

#include "ir/verify_types.h"
#include "support/error.h"

namespace satura {

// Tells where the verifier stopped, so that each reader can name the place in its own terms.
struct InvalidInstruction : InvalidInput {
  InvalidInstruction(FunctionId in_function, Value at_value, const std::string& cause)
      : InvalidInput(cause), function(in_function), value(at_value) {}

  FunctionId function;
  Value value;
};

// Throws InvalidInstruction. It may intern types.
void verify(Module& module, FunctionId function, Strictness strictness = Strictness::full);

}  // namespace satura
