// How GLSL spells the ops of the IR.
#pragma once

#include <optional>
#include <string>

#include "ir/module.h"

namespace satura::glsl {

// As in C, a higher rank binds more tightly.
constexpr int kChoice = 1, kPrefix = 12, kTightest = 13;

struct Operator {
  Op op;
  std::string_view symbol;
  int rank;
};

std::optional<Operator> operator_for(Op op);

// "uvec2". Integers have no sign in the IR, so the caller says.
std::string type_name(const TypeInfo& type, bool is_signed);

// For an op that is no operator: "inversesqrt", or "float" for a conversion.
std::string function_for(const Module& module, const Inst& inst);

// For a carried instruction: "texture". Empty if it is not a common one.
std::string_view function_for(uint32_t opcode);

}  // namespace satura::glsl
