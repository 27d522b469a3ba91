// The extended instruction sets whose operands are all ids.
#pragma once

#include <string_view>

#include "ir/module.h"

namespace satura {

enum class ExtendedSet : uint8_t { unknown, glsl, vendor, non_semantic, debug_info };

constexpr std::string_view kGlslSetName = "GLSL.std.450";

// The instructions of NonSemantic.Shader.DebugInfo that satura reads or makes.
enum DebugInstruction : uint32_t {
  kDebugInfoNone = 0,
  kDebugGlobalVariable = 18,
  kDebugScope = 23,
  kDebugNoScope = 24,
  kDebugInlinedAt = 25,
  kDebugDeclare = 28,
  kDebugValue = 29,
  kDebugFunctionDefinition = 101,
  kDebugLine = 103,
  kDebugNoLine = 104,
};

ExtendedSet classify_instruction_set(std::string_view name);
// Throws InvalidInput if the operand names no import.
ExtendedSet instruction_set_of(const Module& module, Operand import);

}  // namespace satura
