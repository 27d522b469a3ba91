// The syntax of SPIR-V, from the Khronos grammar that satura was built with.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "support/small_vector.h"

namespace satura::grammar {

enum class Syntax : uint8_t {
  id,
  literal,
  string,
  number,  // As wide as its type: all the remaining words.
  opcode,  // The operands of that instruction follow.
  literal_and_id,
  id_and_literal,
  choice,  // One enumerant, then its parameters.
  mask,    // Any enumerants, then the parameters of each.
};

enum class Count : uint8_t { one, optional, any };

struct OperandSpec {
  Syntax syntax;
  Count count;
  uint8_t enum_index;
};

struct InstructionSpec {
  std::string_view name;                  // "OpLoad"
  std::span<const OperandSpec> operands;  // Without the result type and the result id.
  uint16_t opcode;
  bool has_type, has_result;
};

struct Enumerant {
  std::string_view name;
  std::span<const OperandSpec> parameters;
  uint32_t value;
};

struct EnumSpec {
  const Enumerant* find(uint32_t value) const;
  const Enumerant* find(std::string_view enumerant_name) const;

  std::string_view name;  // "StorageClass"
  std::span<const Enumerant> enumerants;
};

// These return null for what the grammar does not know.
const InstructionSpec* find_instruction(uint32_t opcode);
const InstructionSpec* find_instruction(std::string_view name);
const EnumSpec* find_enum(std::string_view name);
const EnumSpec& enum_of(const OperandSpec& operand);

// The instructions of GLSL.std.450. The name is empty if there is no such instruction.
std::string_view glsl_name(uint32_t number);
std::optional<uint32_t> glsl_number(std::string_view name);

// For each operand word, whether it is an id. Throws InvalidInput if the words do not fit the operands,
// and Unsupported if they hold an enumerant that the grammar does not know.
SmallVector<uint8_t, 32> find_ids(std::span<const OperandSpec> operands, std::span<const uint32_t> words);

std::string_view version();

}  // namespace satura::grammar
