#include "spirv/edit/strip.h"

#include <algorithm>
#include <unordered_set>

#include "ir/spirv_names.h"
#include "spirv/edit/raw_module.h"
#include "spirv/grammar.h"
#include "spirv/instruction_sets.h"

namespace satura {
namespace {

using IdSet = std::unordered_set<uint32_t>;

bool is_extended(const RawInstruction& inst) {
  return inst.opcode() == spv::OpExtInst || inst.opcode() == newer::kOpExtInstWithForwardRefs;
}

bool is_debug(const RawInstruction& inst) {
  switch (inst.opcode()) {
    case spv::OpSource:
    case spv::OpSourceContinued:
    case spv::OpSourceExtension:
    case spv::OpName:
    case spv::OpMemberName:
    case spv::OpModuleProcessed:
    case spv::OpLine:
    case spv::OpNoLine: return true;
    default: return false;
  }
}

bool is_reflection(const RawInstruction& inst) {
  const uint32_t opcode = inst.opcode();
  if (opcode != spv::OpDecorateId && opcode != spv::OpDecorateString && opcode != spv::OpMemberDecorateString)
    return false;
  const uint32_t decoration = inst[opcode == spv::OpMemberDecorateString ? 3 : 2];
  return decoration == spv::DecorationCounterBuffer || decoration == spv::DecorationUserSemantic ||
         decoration == spv::DecorationUserTypeGOOGLE;
}

class Stripper {
 public:
  Stripper(std::vector<RawInstruction>& code, Stripped stripped) : code_(code), stripped_(stripped) {}

  void run() {
    for (const RawInstruction& inst : code_) note_removed_result(inst);
    std::erase_if(code_, [&](const RawInstruction& inst) { return goes(inst); });
    remove_unused_strings();
    remove_unused_extensions();
  }

 private:
  void note_removed_result(const RawInstruction& inst) {
    if (inst.opcode() == spv::OpExtInstImport) {
      const std::string name = inst.string_at(2);
      const ExtendedSet set = classify_instruction_set(name);
      const bool is_debug_info =
          set == ExtendedSet::debug_info || name == "DebugInfo" || name == "OpenCL.DebugInfo.100";
      const bool is_non_semantic = set >= ExtendedSet::non_semantic;
      if ((stripped_.debug && is_debug_info) || (stripped_.non_semantic && is_non_semantic)) {
        removed_.insert(inst[1]);
      } else if (is_non_semantic) {
        non_semantic_sets_.insert(inst[1]);
      }
    } else if (is_extended(inst)) {
      const auto is_removed = [&](uint32_t id) { return removed_.contains(id); };
      if (is_removed(inst[3]) ||
          (non_semantic_sets_.contains(inst[3]) && std::ranges::any_of(inst.from(5), is_removed)))
        removed_.insert(inst[2]);
    }
  }

  bool goes(const RawInstruction& inst) const {
    if ((stripped_.debug && is_debug(inst)) || (stripped_.non_semantic && is_reflection(inst))) return true;
    const uint32_t opcode = inst.opcode();
    if (opcode == spv::OpExtInstImport || opcode == spv::OpName || opcode == spv::OpDecorate)
      return removed_.contains(inst[1]);
    return is_extended(inst) && removed_.contains(inst[2]);
  }

  void remove_unused_strings() {
    IdSet unused;
    for (const RawInstruction& inst : code_) {
      const uint32_t opcode = inst.opcode();
      if (opcode == spv::OpString) unused.insert(inst[1]);
      if (opcode == spv::OpSource) unused.erase(inst[3]);
      if (opcode == spv::OpLine || opcode == spv::OpName) unused.erase(inst[1]);
      // Any word of an instruction that is newer than the grammar may name a string.
      if (is_extended(inst) || grammar::find_instruction(opcode) == nullptr) {
        for (const uint32_t word : inst.from(is_extended(inst) ? 5 : 1)) unused.erase(word);
      }
    }
    std::erase_if(code_, [&](const RawInstruction& inst) {
      return inst.opcode() == spv::OpString && unused.contains(inst[1]);
    });
  }

  void remove_unused_extensions() {
    const auto has = [&](uint32_t opcode) {
      return std::ranges::count(code_, opcode, &RawInstruction::opcode) > 0;
    };
    const bool has_forward_refs = has(newer::kOpExtInstWithForwardRefs);
    const bool has_strings = has(spv::OpDecorateString) || has(spv::OpMemberDecorateString);
    // Before SPIR-V 1.2, HLSL's extension is also what allows OpDecorateId.
    const bool needs_hlsl = has_strings || has(spv::OpDecorateId);
    std::erase_if(code_, [&](const RawInstruction& inst) {
      if (inst.opcode() != spv::OpExtension) return false;
      const std::string name = inst.string_at(1);
      if (name == "SPV_KHR_non_semantic_info") return non_semantic_sets_.empty();
      if (name == "SPV_KHR_relaxed_extended_instruction") return !has_forward_refs;
      return stripped_.non_semantic &&
             (name == "SPV_GOOGLE_user_type" || (name == "SPV_GOOGLE_hlsl_functionality1" && !needs_hlsl) ||
              (name == "SPV_GOOGLE_decorate_string" && !has_strings));
    });
  }

  std::vector<RawInstruction>& code_;
  Stripped stripped_;
  IdSet removed_, non_semantic_sets_;  // The latter are those that stay.
};

}  // namespace

std::vector<uint32_t> strip(std::span<const uint32_t> words, Stripped stripped) {
  RawModule module(words);
  Stripper(module.instructions, stripped).run();
  return module.assemble();
}

}  // namespace satura
