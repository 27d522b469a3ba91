// SPIR-V that the IR carries without modelling it: an opcode and operands whose ids are resolved.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/effects.h"
#include "ir/handles.h"

namespace satura {

struct Operand {
  enum class Kind : uint8_t {
    literal,
    type,
    global,
    function,
    value,  // The instruction's next argument. `word` is the type that it was declared with.
  };

  static Operand literal(uint32_t word) { return {Kind::literal, word}; }
  static Operand of(Type type) { return {Kind::type, type.index}; }
  static Operand of(Global global) { return {Kind::global, global.index}; }
  static Operand of(FunctionId function) { return {Kind::function, function.index}; }
  static Operand value(Type declared) { return {Kind::value, declared.index}; }
  auto operator<=>(const Operand&) const = default;

  Kind kind = Kind::literal;
  uint32_t word = 0;
};

// Result type, result id and an annotation's target are implied by where the instruction is kept.
struct Carried {
  // With this type, it is made of `==` and `<` where a vector has no `<=>`, as in libc++ 16.
  std::strong_ordering operator<=>(const Carried&) const = default;

  uint32_t opcode = 0;
  std::vector<Operand> operands;
};

// Names and decorations of one target.
using Annotations = std::vector<Carried>;

// The operands after the decoration's own number, if the target itself has it.
std::optional<std::span<const Operand>> find_decoration(const Annotations& annotations, uint32_t decoration);
bool has_decoration(const Annotations& annotations, uint32_t decoration);
bool any_member_has_decoration(const Annotations& annotations, uint32_t decoration);

// A literal string: the bytes of the leading operands, up to the first zero.
std::string decode_string(std::span<const Operand> operands);
void encode_string(std::string_view text, std::vector<Operand>& operands);

// All of an instruction in a function but its arguments.
struct FormInfo {
  bool operator==(const FormInfo&) const = default;

  Carried inst;
  Type result;  // As declared; none if the instruction has no result.
  Effects effects = effect::kUnknown;
};

}  // namespace satura
