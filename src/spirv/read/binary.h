// Cuts a module into instructions.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "spirv/grammar.h"
#include "support/error.h"

namespace satura {

struct Instruction {
  uint32_t opcode() const { return number; }
  uint32_t operator[](size_t i) const {
    if (i >= operands.size()) fail("it has too few operands");
    return operands[i];
  }
  std::span<const uint32_t> from(size_t i) const {
    if (i > operands.size()) fail("it has too few operands");
    return operands.subspan(i);
  }
  void expect_operands(size_t count) const {
    if (operands.size() != count) fail("it has {} operands, not {}", operands.size(), count);
  }

  const grammar::InstructionSpec* spec = nullptr;
  std::span<const uint32_t> operands;  // After the result type and the result id.
  uint32_t type = 0, result = 0;       // Ids, or zero.
  uint32_t offset = 0;                 // In words.
  uint32_t number = 0;                 // The spec's opcode, one load nearer.
};

// It points into the words that it was made from.
class Binary {
 public:
  explicit Binary(std::span<const uint32_t> words);

  uint32_t version() const { return words_[1]; }
  uint32_t generator() const { return words_[2]; }
  // One more than the largest result id.
  uint32_t id_count() const { return id_count_; }
  std::span<const Instruction> instructions() const { return instructions_; }

 private:
  void check_header();
  void add(uint32_t offset, std::span<const uint32_t> words);

  std::span<const uint32_t> words_;
  std::vector<uint32_t> swapped_;
  std::vector<Instruction> instructions_;
  uint32_t id_count_ = 1;
};

}  // namespace satura
