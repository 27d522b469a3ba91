#include "spirv/instruction_sets.h"

#include "ir/spirv_names.h"
#include "support/error.h"

namespace satura {

ExtendedSet classify_instruction_set(std::string_view name) {
  if (name == kGlslSetName) return ExtendedSet::glsl;
  if (name.starts_with("SPV_AMD_")) return ExtendedSet::vendor;
  if (name.starts_with("NonSemantic.Shader.DebugInfo")) return ExtendedSet::debug_info;
  if (name.starts_with("NonSemantic.")) return ExtendedSet::non_semantic;
  return ExtendedSet::unknown;
}

ExtendedSet instruction_set_of(const Module& module, Operand import) {
  if (import.kind == Operand::Kind::global) {
    const Carried& inst = module.globals[Global(import.word)].carried;
    if (inst.opcode == spv::OpExtInstImport) return classify_instruction_set(decode_string(inst.operands));
  }
  fail("its instruction set is not an import");
}

}  // namespace satura
