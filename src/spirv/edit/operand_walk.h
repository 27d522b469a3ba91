// Tells what each word of an instruction is, in a module that the reader has accepted.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "spirv/edit/raw_module.h"

namespace satura {

struct OperandVisitor {
  std::function<void(size_t position)> id;  // The result type and the result among them.
  std::function<void(std::string_view kind, uint32_t value)> enumerant;  // Each bit of a mask on its own.
};

class OperandWalk {
 public:
  explicit OperandWalk(const RawModule& module);

  void visit(const RawInstruction& inst, const OperandVisitor& visitor) const;
  // Zero if it has none.
  static uint32_t result_of(const RawInstruction& inst);
  // An OpNop if there is none.
  RawInstruction definition(uint32_t id) const;
  RawInstruction type_of(uint32_t id) const { return definition(definition(id)[1]); }

 private:
  std::vector<RawInstruction> definitions_;
};

}  // namespace satura
