#include "spirv/grammar.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/error.h"

namespace satura::grammar {
namespace {

struct GlslSpec {
  std::string_view name;
  uint32_t number;
};

#include "grammar_tables.inc"

// One more than the position in kInstructions, or zero.
constexpr auto kPositionOfOpcode = [] {
  std::array<uint16_t, std::span(kInstructions).back().opcode + 1> positions{};
  uint16_t count = 0;
  for (const InstructionSpec& spec : kInstructions) positions[spec.opcode] = ++count;
  return positions;
}();

template <class Item, class Key, class Projection>
const Item* find_by(std::span<const Item> items, Key key, Projection projection) {
  const auto found = std::ranges::find(items, key, projection);
  return found == items.end() ? nullptr : &*found;
}

class IdFinder {
 public:
  IdFinder(std::span<const uint32_t> words, uint8_t* is_id) : words_(words), is_id_(is_id) {}

  void run(std::span<const OperandSpec> operands) {
    scan(operands);
    if (!at_end()) fail("it has too many operands");
  }

 private:
  bool at_end() const { return taken_ == words_.size(); }

  uint32_t take(bool is_id) {
    if (at_end()) fail("it has too few operands");
    is_id_[taken_] = is_id ? 1 : 0;
    return words_[taken_++];
  }

  void scan(std::span<const OperandSpec> operands) {
    for (const OperandSpec& operand : operands) {
      if (operand.count != Count::one && at_end()) return;
      do {
        scan(operand);
      } while (operand.count == Count::any && !at_end());
    }
  }

  void scan(const OperandSpec& operand) {
    const uint32_t word = take(operand.syntax == Syntax::id || operand.syntax == Syntax::id_and_literal);
    switch (operand.syntax) {
      case Syntax::id:
      case Syntax::literal: break;
      case Syntax::string:
        for (uint32_t last = word; last >> 24 != 0;) last = take(false);
        break;
      case Syntax::number:
        while (!at_end()) take(false);
        break;
      case Syntax::opcode: scan_nested(word); break;
      case Syntax::literal_and_id: take(true); break;
      case Syntax::id_and_literal: take(false); break;
      case Syntax::choice: scan_enumerant(enum_of(operand), word); break;
      case Syntax::mask:
        for (uint32_t rest = word; rest != 0; rest &= rest - 1) {
          scan_enumerant(enum_of(operand), uint32_t{1} << std::countr_zero(rest));
        }
        break;
    }
  }

  void scan_nested(uint32_t opcode) {
    const InstructionSpec* spec = find_instruction(opcode);
    if (spec == nullptr) fail<Unsupported>("opcode {} is newer than the grammar", opcode);
    if (taken_ > 1) fail("{} cannot be specialized", spec->name);
    scan(spec->operands);
  }

  void scan_enumerant(const EnumSpec& kind, uint32_t value) {
    if (const Enumerant* enumerant = kind.find(value)) return scan(enumerant->parameters);
    // A source language means nothing to the code, and new ones keep coming.
    if (kind.name != "SourceLanguage") fail<Unsupported>("{} {} is newer than the grammar", kind.name, value);
  }

  std::span<const uint32_t> words_;
  uint8_t* is_id_;  // For each word.
  size_t taken_ = 0;
};

}  // namespace

const Enumerant* EnumSpec::find(uint32_t value) const {
  const auto found = std::ranges::lower_bound(enumerants, value, {}, &Enumerant::value);
  return found != enumerants.end() && found->value == value ? &*found : nullptr;
}

const Enumerant* EnumSpec::find(std::string_view enumerant_name) const {
  return find_by(enumerants, enumerant_name, &Enumerant::name);
}

const InstructionSpec* find_instruction(uint32_t opcode) {
  if (opcode >= kPositionOfOpcode.size() || kPositionOfOpcode[opcode] == 0) return nullptr;
  return &kInstructions[kPositionOfOpcode[opcode] - 1];
}

const InstructionSpec* find_instruction(std::string_view name) {
  return find_by<InstructionSpec>(kInstructions, name, &InstructionSpec::name);
}

const EnumSpec* find_enum(std::string_view name) { return find_by<EnumSpec>(kEnums, name, &EnumSpec::name); }

const EnumSpec& enum_of(const OperandSpec& operand) { return kEnums[operand.enum_index]; }

std::string_view glsl_name(uint32_t number) {
  const auto* spec = find_by<GlslSpec>(kGlsl, number, &GlslSpec::number);
  return spec == nullptr ? "" : spec->name;
}

std::optional<uint32_t> glsl_number(std::string_view name) {
  const auto* spec = find_by<GlslSpec>(kGlsl, name, &GlslSpec::name);
  return spec == nullptr ? std::nullopt : std::optional(spec->number);
}

SmallVector<uint8_t, 32> find_ids(std::span<const OperandSpec> operands, std::span<const uint32_t> words) {
  SmallVector<uint8_t, 32> is_id(words.size(), boost::container::default_init);
  IdFinder(words, is_id.data()).run(operands);
  return is_id;
}

std::string_view version() { return kVersion; }

}  // namespace satura::grammar
