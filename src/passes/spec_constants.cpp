#include "passes/spec_constants.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "ir/spirv_names.h"
#include "ir/type_name.h"
#include "ir/variables.h"
#include "passes/spec_expressions.h"
#include "support/bits.h"
#include "support/error.h"
#include "support/invalid_options.h"
#include "support/parse_number.h"

namespace satura {
namespace {

std::optional<uint64_t> float_bits(std::string_view text, uint32_t width) {
  // 0x3f800000 may mean the bits of 1.0, so a hexadecimal float needs its exponent, as in C.
  if (text.find_first_of("xX") != std::string_view::npos &&
      text.find_first_of("pP") == std::string_view::npos)
    return std::nullopt;
  // Rounding to a double first could land on a tie.
  const std::optional<double> number =
      width == 32 ? std::optional<double>(parse_real<float>(text)) : parse_real<double>(text);
  if (!number) return std::nullopt;
  const uint64_t bits = encode_float(*number, width);
  return std::isinf(decode_float(bits, width)) == std::isinf(*number) ? std::optional(bits) : std::nullopt;
}

std::optional<uint64_t> bits_of(std::string_view text, const TypeInfo& type) {
  if (type.sort == Sort::boolean) {
    if (text == "true" || text == "1") return 1;
    return text == "false" || text == "0" ? std::optional<uint64_t>(0) : std::nullopt;
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (type.sort == Sort::floating) return float_bits(text, type.bits);
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const std::optional<uint64_t> size = parse_c_integer<uint64_t>(text);
  // In hexadecimal, a signed number may be given by its bits.
  const uint64_t largest = is_negative                 ? (type.is_signed ? low_mask(type.bits - 1U) + 1 : 0)
                           : type.is_signed && !is_hex ? low_mask(type.bits - 1U)
                                                       : low_mask(type.bits);
  if (!size || *size > largest) return std::nullopt;
  return (is_negative ? 0 - *size : *size) & low_mask(type.bits);
}

template <class Word>
uint64_t load(std::span<const std::byte> bytes) {
  Word word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  return word;
}

// A boolean is a VkBool32.
std::optional<uint64_t> bits_of(std::span<const std::byte> bytes, const TypeInfo& type) {
  if (bytes.size() != (type.sort == Sort::boolean ? 4 : type.bits / 8)) return std::nullopt;
  switch (type.bits) {
    case 1: return load<uint32_t>(bytes) != 0 ? 1 : 0;
    case 8: return load<uint8_t>(bytes);
    case 16: return load<uint16_t>(bytes);
    case 32: return load<uint32_t>(bytes);
    default: return load<uint64_t>(bytes);
  }
}

std::optional<uint64_t> bits_of(std::span<const uint32_t> words, const TypeInfo& type) {
  if (words.size() != (type.bits == 64 ? 2U : 1U)) return std::nullopt;
  if (type.sort == Sort::boolean) return words[0] != 0 ? 1 : 0;
  return (uint64_t{words.back()} << 32 | words[0]) & low_mask(type.bits);
}

std::string describe(std::span<const uint32_t> words) { return format("a value of {} words", words.size()); }
std::string describe(std::string_view text) { return format("{:?}", text); }
std::string describe(std::span<const std::byte> bytes) { return format("a value of {} bytes", bytes.size()); }

uint64_t default_bits(const Carried& constant, const TypeInfo& type) {
  const bool is_boolean = constant.opcode != spv::OpSpecConstant;
  if (is_boolean != (type.sort == Sort::boolean) ||
      (!is_boolean && constant.operands.size() != (type.bits == 64 ? 2U : 1U)))
    fail("its value does not fit its type");
  if (is_boolean) return constant.opcode == spv::OpSpecConstantTrue ? 1 : 0;
  return (uint64_t{constant.operands.back().word} << 32 | constant.operands[0].word) & low_mask(type.bits);
}

void set_default(Carried& constant, const TypeInfo& type, uint64_t bits) {
  if (type.sort == Sort::boolean) {
    constant.opcode = bits != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse;
    return;
  }
  if (type.is_signed) bits = static_cast<uint64_t>(sign_extend(bits, type.bits));
  constant.operands.back().word = static_cast<uint32_t>(bits >> 32);
  constant.operands[0].word = static_cast<uint32_t>(bits);
}

bool is_specializable(const GlobalInfo& info) {
  return info.carried.opcode >= spv::OpSpecConstantTrue && info.carried.opcode <= spv::OpSpecConstantOp;
}

void make_plain(GlobalInfo& constant, const GlobalInfo& value) {
  constant.kind = value.kind;
  constant.lanes = value.lanes;
  constant.carried = {};
  std::erase_if(constant.annotations, [](const Carried& note) {
    return note.opcode == spv::OpDecorate && note.operands[0].word == spv::DecorationSpecId;
  });
  constant.is_kept = has_decoration(constant.annotations, spv::DecorationLinkageAttributes);
}

void replace_leaves(const Module& module, Body& body, const Table<Global, Global>& successors) {
  for (const Value value : body.values()) {
    Inst& leaf = body.edit(value);
    const Global successor = leaf.op == Op::global ? successors[leaf.global()] : Global();
    if (!successor) continue;
    const GlobalKind kind = module.globals[successor].kind;
    leaf.op = kind == GlobalKind::undef ? Op::undef : kind <= GlobalKind::null ? Op::constant : Op::global;
    leaf.imm = leaf.op == Op::undef ? 0 : successor.index;
  }
}

}  // namespace

Global SpecConstants::declare_scalar(Module& module, GlobalInfo constant) {
  const TypeInfo& type = module.types[constant.type];
  const auto id = find_decoration(constant.annotations, spv::DecorationSpecId);
  const auto setting = id ? settings.find(id->front().word) : settings.end();
  if (!type.is_scalar()) {
    if (setting != settings.end() || freezes_all)
      fail<InvalidOptions>("a specialization constant has a type that satura cannot give a value");
    return module.globals.add(std::move(constant));
  }
  uint64_t bits = default_bits(constant.carried, type);
  if (setting != settings.end()) {
    setting->second.is_used = true;
    bits = std::visit(
        [&](auto value) {
          const std::optional<uint64_t> given = bits_of(value, type);
          if (!given) {
            fail<InvalidOptions>("specialization constant {} has the type {}, and cannot take {}",
                                 setting->first, numeric_type_name(module.types, constant.type),
                                 describe(value));
          }
          return *given;
        },
        setting->second.value);
    set_default(constant.carried, type, bits);
  }
  const bool freezes = freezes_all || (setting != settings.end() && setting->second.freezes);
  return freezes ? module.globals.numeric(constant.type, std::span(&bits, 1))
                 : module.globals.add(std::move(constant));
}

// glslang repeats the SpecId of a workgroup size. Reflection shows names, so two names stay two constants.
Global SpecConstants::declare_once(Module& module, GlobalInfo constant) {
  const std::optional<uint32_t> id = decoration_number(constant.annotations, spv::DecorationSpecId);
  const std::string name = name_in(constant.annotations);
  if (!id || constant.annotations.size() != (name.empty() ? 1U : 2U))
    return declare_scalar(module, std::move(constant));
  Carried key = constant.carried;
  key.operands.push_back(Operand::literal(*id));
  Global& known = expressions_[{constant.type, std::move(key)}];
  if (!known || !is_specializable(module.globals[known]))
    return known = declare_scalar(module, std::move(constant));
  if (name.empty()) return known;
  if (!name_in(module.globals[known].annotations).empty()) return declare_scalar(module, std::move(constant));
  set_name(module.globals.edit(known).annotations, name);
  return known;
}

Global SpecConstants::declare(Module& module, GlobalInfo constant) {
  if (constant.carried.opcode < spv::OpSpecConstantComposite)
    return folds && !keeps_repeats ? declare_once(module, std::move(constant))
                                   : declare_scalar(module, std::move(constant));
  if (!folds) return module.globals.add(std::move(constant));

  const bool is_decorated = std::ranges::any_of(
      constant.annotations, [](const Carried& note) { return note.opcode != spv::OpName; });
  const Global folded = fold_spec_expression(module, constant.type, constant.carried);
  if (folded && (!is_decorated || module.globals[folded].kind != GlobalKind::carried)) return folded;
  if (is_decorated) return module.globals.add(std::move(constant));
  Global& known = expressions_[{constant.type, constant.carried}];
  if (!known) known = module.globals.add(std::move(constant));
  return known;
}

// Each old declaration stays, with the right value, for whatever else names it: a mode or an initializer,
// say.
void SpecConstants::freeze(Module& module) {
  Table<Global, Global> successors(module.globals.size());
  for (const Global global : successors.keys()) {
    GlobalInfo& info = module.globals.edit(global);
    if (!is_specializable(info)) continue;
    if (info.carried.opcode < spv::OpSpecConstantComposite) {
      const auto id = find_decoration(info.annotations, spv::DecorationSpecId);
      if (!id || !settings.contains(id->front().word)) continue;
      successors[global] = declare_scalar(module, info);
      make_plain(info, module.globals[successors[global]]);
      continue;
    }
    for (Operand& operand : info.carried.operands) {
      if (operand.kind == Operand::Kind::global && successors[Global(operand.word)])
        operand = Operand::of(successors[Global(operand.word)]);
    }
    const Global folded = fold_spec_expression(module, info.type, info.carried);
    if (folded && module.globals[folded].kind != GlobalKind::carried) successors[global] = folded;
  }
  for (Function& function : module.functions) replace_leaves(module, function.body, successors);
}

bool has_specializable_type(const Module& module) {
  const auto is_open = [&](const Operand& operand) {
    return operand.kind == Operand::Kind::global && is_specializable(module.globals[Global(operand.word)]);
  };
  for (const Type type : module.types.keys()) {
    const TypeInfo& info = module.types[type];
    if ((info.length && is_open(Operand::of(info.length))) ||
        std::ranges::any_of(info.carried.operands, is_open))
      return true;
  }
  return false;
}

}  // namespace satura
