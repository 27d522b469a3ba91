// Steps through the operands of a SPIR-V instruction, and says what the grammar expects of each.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spirv/grammar.h"

namespace satura::text {

class OperandCursor {
 public:
  explicit OperandCursor(std::span<const grammar::OperandSpec> operands) { expect(operands); }

  bool may_end() const;
  // An id, a literal word, a string, an opcode, a choice or a mask. None after the last.
  std::optional<grammar::OperandSpec> next();
  // The word of an opcode, a choice or a mask decides what follows it.
  void enter(const grammar::OperandSpec& operand, uint32_t word);

 private:
  void expect(std::span<const grammar::OperandSpec> operands) {
    pending_.insert(pending_.end(), operands.rbegin(), operands.rend());
  }

  std::vector<grammar::OperandSpec> pending_;  // The next is last.
};

}  // namespace satura::text
