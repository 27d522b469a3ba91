#include "text/operand_cursor.h"

#include <algorithm>
#include <bit>

namespace satura::text {

using grammar::Count;
using grammar::OperandSpec;
using grammar::Syntax;

bool OperandCursor::may_end() const {
  return std::ranges::find(pending_, Count::one, &OperandSpec::count) == pending_.end();
}

std::optional<OperandSpec> OperandCursor::next() {
  if (pending_.empty()) return std::nullopt;
  const OperandSpec operand = pending_.back();
  if (operand.count != Count::any) pending_.pop_back();
  const auto split = [&](Syntax first, Syntax rest, Count count) {
    pending_.push_back({rest, count});
    return OperandSpec{first, Count::one};
  };
  switch (operand.syntax) {
    case Syntax::number: return split(Syntax::literal, Syntax::literal, Count::any);
    case Syntax::literal_and_id: return split(Syntax::literal, Syntax::id, Count::one);
    case Syntax::id_and_literal: return split(Syntax::id, Syntax::literal, Count::one);
    default: return operand;
  }
}

void OperandCursor::enter(const OperandSpec& operand, uint32_t word) {
  const auto enter_enumerant = [&](uint32_t value) {
    if (const auto* enumerant = grammar::enum_of(operand).find(value)) expect(enumerant->parameters);
  };
  if (operand.syntax == Syntax::opcode) {
    if (const auto* nested = grammar::find_instruction(word)) expect(nested->operands);
  } else if (operand.syntax == Syntax::choice) {
    enter_enumerant(word);
  } else if (operand.syntax == Syntax::mask) {
    for (; word != 0; word -= std::bit_floor(word)) enter_enumerant(std::bit_floor(word));
  }
}

}  // namespace satura::text
