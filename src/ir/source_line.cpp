#include "ir/source_line.h"

#include "ir/spirv_names.h"
#include "support/printable.h"

namespace satura {

SourceLine source_line(const Module& module, Origin origin) {
  if (!origin || !module.origins[origin].line) return {};
  const Carried& line = module.forms[module.origins[origin].line].inst;
  const auto global_at = [&](const Carried& inst, size_t i) {
    const bool is_global = i < inst.operands.size() && inst.operands[i].kind == Operand::Kind::global;
    return is_global ? &module.globals[Global(inst.operands[i].word)] : nullptr;
  };
  const auto string_at = [&](const Carried& inst, size_t i) {
    const GlobalInfo* string = global_at(inst, i);
    return string != nullptr ? printable(decode_string(string->carried.operands)) : std::string();
  };
  if (line.opcode == spv::OpLine && line.operands.size() > 1)
    return {string_at(line, 0), line.operands[1].word};

  // The operands of a DebugLine and of its DebugSource follow the set and the instruction's number.
  const GlobalInfo* source = global_at(line, 2);
  const GlobalInfo* number = global_at(line, 3);
  if (source == nullptr || number == nullptr || number->lanes.empty()) return {};
  return {string_at(source->carried, 2), static_cast<uint32_t>(number->lanes[0])};
}

}  // namespace satura
